# cython: infer_types=True
"""A unit that starts midway reads the registers that are live there."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.workspace cimport Workspace, has_bit, refuse, take_zeroed
from jsengine.bytecode.constants_gen cimport (
    FIRST_PARAMETER_REGISTER, FUNCTION_REGISTER, NEW_TARGET_REGISTER, SCOPE_REGISTER, SINK_REGISTER, THIS_REGISTER,
)
from jsengine.bytecode.format cimport FUNCTION_ASYNC, FUNCTION_GENERATOR
from jsengine.bytecode.opcodes_gen cimport OP_SUSPEND
from jsengine.bytecode.resumption cimport RESUME_NEXT
from jsengine.heap.core_cells_gen cimport Function, Value, Vector
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.jit.building.assembler cimport add_to_block, are_same, bare_node, insist, load_field, site_of
from jsengine.jit.building.builder cimport Builder, builder_of, current_code, is_cautious, registers_of
from jsengine.jit.building.control cimport live_while_suspended
from jsengine.jit.building.walker cimport (
    continue_at, new_walk, runtime2, saved_registers, take_checkpoint, walk_range, walk_to_end,
)
from jsengine.jit.graph.bytecode_map cimport ACCUMULATOR, Decoded
from jsengine.jit.graph.evidence cimport add_evidence
from jsengine.jit.graph.image cimport HeapImage, code_image, copy_of, map_of
from jsengine.jit.graph.nodes cimport (
    Activation, Graph, Node, analyze_blocks, emit_node, has_loops, int32_node, keep_cell, new_block, nodes_of,
    room_for_nodes, value_node, word_field,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_ANCHOR, DO_ENTRY, DO_PARAMETER, REGION_CONSTANT, TYPE_ANY, TYPE_DEFINED, TYPE_NUMBER, TYPE_OBJECT,
)
from jsengine.jit.graph.tables_gen cimport (
    FIELD_ARGUMENT_COUNT, FIELD_ARGUMENT_VALUES, FIELD_CALLEE, FIELD_CLOSURE_SCOPE, FIELD_NEW_TARGET,
    FIELD_SAVED_REGISTERS, FIELD_THIS, RUN_NEW_ARRAY_FROM,
)
from jsengine.objects.isolate cimport Frame

cdef enum:
    LONGEST_BYTECODE = 60000


cdef void specialize_scope(Graph* g, Decoded* first) noexcept nogil:
    """While a function has one closure, its scope is a constant, and so is whatever is fixed there."""
    code, scope = current_code(g), (<Function*>copy_of(g.image, g.image.request.function)).scope
    builder_of(g).instruction = first
    if scope == NULL or code.copy.closure_count > 1 or is_cautious(g) or not has_bit(first.live, SCOPE_REGISTER):
        return
    take_checkpoint(g, first)
    evidence = &site_of(g, first).more_evidence
    add_evidence(g, evidence, &code.address.closure_count, &code.copy.closure_count, sizeof(uint32_t))
    insist(g, are_same(g, registers_of(g)[<int>SCOPE_REGISTER], value_node(g, scope)))
    registers_of(g)[<int>SCOPE_REGISTER] = value_node(g, scope)


cdef void enter_function(Graph* g, Node* arguments) noexcept nogil:
    code, registers = current_code(g), registers_of(g)
    registers[<int>FUNCTION_REGISTER] = load_field(g, FIELD_CALLEE, arguments)
    registers[<int>THIS_REGISTER] = load_field(g, FIELD_THIS, arguments)
    registers[<int>NEW_TARGET_REGISTER] = load_field(g, FIELD_NEW_TARGET, arguments)
    registers[<int>SCOPE_REGISTER] = load_field(g, FIELD_CLOSURE_SCOPE, registers[<int>FUNCTION_REGISTER])
    for register in range(code.copy.register_count):
        g.initial[register] = registers[register]
    values, count = load_field(g, FIELD_ARGUMENT_VALUES, arguments), load_field(g, FIELD_ARGUMENT_COUNT, arguments)
    parameters = registers + <int>FIRST_PARAMETER_REGISTER
    for index in range(code.copy.parameter_count):
        parameters[index] = emit_node(g, DO_PARAMETER, nodes_of(g, 2, values, count), index)
    if code.annex.needs_argument_list:
        parameters[code.copy.parameter_count] = runtime2(g, RUN_NEW_ARRAY_FROM, values, count)
    specialize_scope(g, code.map.instructions)
    continue_at(g, code.map.instructions)


cdef void load_registers(Graph* g, const uint64_t* live, Node* base, int32_t start) noexcept nogil:
    kept = saved_registers(g, builder_of(g).walk, live)
    for register in kept.items[:kept.count]:
        place = word_field(g, "register", start + register * sizeof(Value), REGION_CONSTANT, TYPE_ANY)
        registers_of(g)[register] = g.initial[register] = load_field(g, place, base)


cdef void enter_midway(Graph* g, Decoded* first) noexcept nogil:
    if not current_code(g).map.pushes_scopes:
        specialize_scope(g, first)
    continue_at(g, first)


cdef Node* resumption_word(Graph* g, Node* resumption, int index, int type) noexcept nogil:
    return load_field(g, word_field(g, "resumption", index * sizeof(Value), REGION_CONSTANT, type), resumption)


cdef void enter_resumption(Graph* g, Node* arguments, Decoded* suspend) noexcept nogil:
    builder_of(g).instruction = suspend
    resumption, mode_register = load_field(g, FIELD_ARGUMENT_VALUES, arguments), suspend.operands[2]
    value, mode = resumption_word(g, resumption, 0, TYPE_DEFINED), resumption_word(g, resumption, 1, TYPE_NUMBER)
    saved = load_field(g, FIELD_SAVED_REGISTERS, resumption_word(g, resumption, 2, TYPE_OBJECT))
    load_registers(g, live_while_suspended(g, g.root.code, suspend), saved, sizeof(Vector))
    registers_of(g)[mode_register] = mode
    registers_of(g)[<int>ACCUMULATOR] = value
    if mode_register != SINK_REGISTER and not is_cautious(g):
        take_checkpoint(g, suspend + 1)
        insist(g, are_same(g, mode, int32_node(g, RESUME_NEXT)))
        registers_of(g)[mode_register] = int32_node(g, RESUME_NEXT)
    enter_midway(g, suspend + 1)


cdef void start_graph(Graph* g, Workspace* space, HeapImage* image) noexcept nogil:
    g.space, g.image = space, image
    code = code_image(image, (<Function*>copy_of(image, image.request.function)).code)
    g.root = <Activation*>take_zeroed(space, sizeof(Activation))
    g.root.code = code
    if code.annex.length > LONGEST_BYTECODE:
        refuse(space, "it is too long")
    g.kept_cells = <uint64_t*>take_zeroed(space, image.records.count // 8 + sizeof(uint64_t))
    g.initial = room_for_nodes(g, code.copy.register_count).items
    g.undefined, g.hole, g.pinned = value_node(g, UNDEFINED), value_node(g, HOLE), bare_node(g, DO_ANCHOR)
    keep_cell(g, image.request.function)
    start = map_of(image, code).at[image.request.offset] if image.request.offset >= 0 else NULL
    if start != NULL and start.opcode == OP_SUSPEND:
        g.resumed_suspend = start
    else:
        g.entered_loop = start


cdef void build_graph(Graph* g) noexcept nogil:
    b = <Builder*>take_zeroed(g.space, sizeof(Builder))
    b.walk, b.epoch = new_walk(g, g.root), 1
    b.walk.resumed, b.walk.initial = g.resumed_suspend, g.initial
    g.emitter, g.add, g.block = b, add_to_block, new_block(g)
    base = add_to_block(g, bare_node(g, DO_ENTRY))
    if g.resumed_suspend != NULL:
        enter_resumption(g, base, g.resumed_suspend)
        walk_to_end(g)
    elif g.entered_loop != NULL:
        load_registers(g, g.entered_loop.live, base, sizeof(Frame))
        enter_midway(g, g.entered_loop)
        walk_range(g, g.entered_loop, g.entered_loop.loop_end + 1)
    else:
        enter_function(g, base)
        walk_to_end(g)
    analyze_blocks(g)
    if g.entered_loop != NULL and g.root.code.copy.flags & (FUNCTION_ASYNC | FUNCTION_GENERATOR):
        if not g.image.request.eager and not has_loops(g):
            refuse(g.space, "each turn leaves for the interpreter")
