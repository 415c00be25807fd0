# cython: infer_types=True
"""An iterator that throws is finished, so its pair says so for as long as it runs."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.low.ir cimport IS_BELOW, IS_EQUAL, IS_NOT_ABOVE
from jsengine.backend.workspace cimport PointerList, append_once, append_to, has_bit
from jsengine.builtins.control.generator cimport step_generator
from jsengine.builtins.define cimport return_this
from jsengine.bytecode.constants_gen cimport RECEIVER_ARRAY, RECEIVER_OTHER
from jsengine.heap.core_cells_gen cimport (
    FIRST_OBJECT_KIND, KIND_ARRAY, KIND_NATIVE_FUNCTION, Key, NativeFunction, Object, Value,
)
from jsengine.jit.building.assembler cimport (
    add_label, as_int32, assume, bind_edges, close_choice, compare, compare_with, differ, edge_from_here, end_way,
    enters_way, fork_on, go_on_at, insist, load_field, load_indexed, no_edges, no_values, one_shape, open_choice,
    require, require_kind_of, require_shapes,
)
from jsengine.jit.building.builder cimport (
    Invocation, Label, NativeFrame, accumulator, builder_of, feedback_at, hints_at, is_cautious, is_reachable,
    operand_at, registers_of,
)
from jsengine.jit.building.calls cimport (
    build_call, frequent_targets, inline_call, inlineable_code, local_callable, require_callee,
)
from jsengine.jit.building.control cimport fork_on_truth
from jsengine.jit.building.elements cimport item_field
from jsengine.jit.building.generators cimport build_generator_step, is_inlineable_generator
from jsengine.jit.building.inliners_gen cimport find_inliner
from jsengine.jit.building.iterators cimport build_builtin_step, finish_unless, has_inline_step, makes_iterator
from jsengine.jit.building.properties cimport load_constant, only_constant_entry
from jsengine.jit.building.walker cimport continue_at, instruction_at_offset, never_ran, runtime1, runtime2, runtime3
from jsengine.jit.exit_format cimport GENERATOR_OFFSET, NEXT_OFFSET
from jsengine.jit.graph.bytecode_map cimport ACCUMULATOR
from jsengine.jit.graph.image cimport copied_kind, copied_realm, copy_of, is_copied, is_intact
from jsengine.jit.graph.nodes cimport (
    EITHER_WAY, Graph, Node, bool_node, emit1, emit2, emit_node, input_of, int32_node, is_constant_cell, nodes_of,
    value_node, word_field, word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_ADD, DO_ALLOCATE, DO_IS_INT32, DO_IS_OBJECT, DO_LISTED_RESULT, DO_NEEDS_NO_CLOSING, DO_NOT, DO_PHI, TYPE_DEFINED,
)
from jsengine.jit.graph.tables_gen cimport (
    FIELD_COUNT, FIELD_ITEMS, FIELD_LENGTH, RUN_CALL_NEXT, RUN_CLOSE_ITERATION, RUN_OPEN_ITERATION, RUN_STEP_ITERATION,
    RUN_VALUE_OF_RESULT,
)
from jsengine.jit.request cimport RESULT_ANNEX, ResultAnnex
from jsengine.objects.array cimport MAX_DENSE_LENGTH
from jsengine.objects.names_gen cimport NAME_done, NAME_value

cdef enum:
    DEEPEST_RESULT_PHI = 3

cdef struct Stepping:
    Node* iterator
    Node* position  # or the `next` method
    bint may_inline
    Label more  # with the value, and what takes the place of `position`
    Label done


cdef Node* listed_result(Graph* g, int index) noexcept nogil:
    return emit_node(g, DO_LISTED_RESULT, no_values(), index)


cdef bint open_in_place(Graph* g, int pair, Node* iterable) noexcept nogil:
    """Only builtins that have no effect are called here, since the checks for `next` come after."""
    method, following = only_constant_entry(g, operand_at(g, 1)), only_constant_entry(g, operand_at(g, 2))
    if method == NULL or following == NULL or copied_kind(g.image, following.target) < FIRST_OBJECT_KIND:
        return False
    native = <NativeFunction*>local_callable(g, value_node(g, method.target), KIND_NATIVE_FUNCTION)
    if native == NULL or not (native.entry == <void*>return_this or makes_iterator(native.entry)):
        return False
    cdef Invocation call = Invocation(load_constant(g, iterable, method), iterable, g.undefined, no_values())
    iterator = iterable if native.entry == <void*>return_this else find_inliner(native.entry, 0)(g, &call)
    if iterator == NULL:
        return False
    insist(g, emit1(g, DO_IS_OBJECT, iterator))
    registers_of(g)[pair], registers_of(g)[pair + 1] = iterator, load_constant(g, iterator, following)
    return True


cdef void translate_iterator_open(Graph* g, int pair) noexcept nogil:
    iterable, realm, registers = accumulator(g), copied_realm(g.image), registers_of(g)
    cdef bint has_only_arrays = hints_at(g, 1) == RECEIVER_ARRAY
    if has_only_arrays and not is_cautious(g) and is_intact(g.image, realm.array_iteration):
        require_shapes(g, iterable, one_shape(g, realm.array_shape))
        insist(g, compare_with(g, load_field(g, FIELD_LENGTH, iterable), IS_NOT_ABOVE, MAX_DENSE_LENGTH))
        assume(g, realm.array_iteration)
        registers[pair], registers[pair + 1] = iterable, int32_node(g, 0)
    elif is_cautious(g) or hints_at(g, 1) & RECEIVER_ARRAY or not open_in_place(g, pair, iterable):
        runtime3(g, RUN_OPEN_ITERATION, iterable, g.undefined, g.undefined)
        registers[pair], registers[pair + 1] = listed_result(g, 0), listed_result(g, 1)


cdef void go_on_with(Graph* g, Stepping* step, Node* value, Node* following) noexcept nogil:
    add_label(&step.more, edge_from_here(g, nodes_of(g, 2, value, following)))


cdef Node* finish_at_hole(Graph* g, Node* value, Label* done) noexcept nogil:
    finish_unless(g, differ(g, value, g.hole), done)
    return value


cdef void step_through_array(Graph* g, Stepping* step) noexcept nogil:
    array = step.iterator
    require_kind_of(g, array, KIND_ARRAY)
    count = load_field(g, FIELD_COUNT, array)
    insist(g, compare(g, count, IS_EQUAL, load_field(g, FIELD_LENGTH, array)))
    items, index = load_field(g, FIELD_ITEMS, array), as_int32(g, step.position)
    finish_unless(g, compare(g, index, IS_BELOW, count), &step.done)
    value = load_indexed(g, item_field(g), items, index)
    insist(g, differ(g, value, g.hole))
    go_on_with(g, step, value, emit2(g, DO_ADD, index, int32_node(g, 1)))


cdef void gather_result_shapes(Graph* g, Node* result, PointerList* shapes, int depth) noexcept nogil:
    if result.op == DO_ALLOCATE and is_constant_cell(input_of(result, 1)):
        if is_copied(g.image, <char*>input_of(result, 1).data + <int>RESULT_ANNEX):
            append_once(g.space, shapes, <void*>input_of(result, 1).data)
    for source in result.inputs.items[:result.inputs.count if result.op == DO_PHI and depth else 0]:
        gather_result_shapes(g, source, shapes, depth - 1)


cdef Node* result_slot(Graph* g, Node* result, int slot, Key key) noexcept nogil:
    field = word_field(g, "slot", sizeof(Object) + slot * sizeof(Value), <uint64_t>key, TYPE_DEFINED)
    return load_field(g, field, result)


cdef Node* take_result_apart(Graph* g, Node* result, Label* done) noexcept nogil:
    """The call may have had effects, so nothing here can leave for the interpreter."""
    shapes = PointerList(NULL, 0, 0)
    gather_result_shapes(g, result, &shapes, DEEPEST_RESULT_PHI)
    choice = open_choice(g, shapes.count + 1)
    for shape in shapes.items[:shapes.count]:
        slots = <ResultAnnex*>copy_of(g.image, <char*>shape + <int>RESULT_ANNEX)
        if enters_way(g, choice):
            require_shapes(g, result, one_shape(g, shape))
            fork = fork_on_truth(g, result_slot(g, result, slots.done_slot, NAME_done), no_values())
            add_label(done, fork.yes)
            go_on_at(g, fork.no)
            require(g, bool_node(g, slots.value_slot >= 0))
            end_way(g, choice, result_slot(g, result, slots.value_slot, NAME_value))
    if enters_way(g, choice):
        end_way(g, choice, finish_at_hole(g, runtime1(g, RUN_VALUE_OF_RESULT, result), done))
    return close_choice(g, choice)


cdef NativeFrame step_frame(Graph* g, Stepping* step, uint32_t offset) noexcept nogil:
    pair, target = int32_node(g, operand_at(g, 0)), int32_node(g, operand_at(g, 1))
    return NativeFrame(offset, nodes_of(g, 4, step.iterator, step.position, pair, target))


cdef void step_by_script(Graph* g, Stepping* step, Node* method) noexcept nogil:
    cdef Invocation call = Invocation(method, step.iterator, g.undefined, no_values())
    cdef NativeFrame frame = step_frame(g, step, NEXT_OFFSET)
    code = inlineable_code(g, method, 0) if step.may_inline else NULL
    if code != NULL:
        result = inline_call(g, code, &call, &frame)
    else:
        result = build_call(g, method, step.iterator, no_values(), False)
    go_on_with(g, step, take_result_apart(g, result, &step.done), step.position)


cdef void step_by_calling(Graph* g, Stepping* step) noexcept nogil:
    value = finish_at_hole(g, runtime2(g, RUN_CALL_NEXT, step.iterator, step.position), &step.done)
    go_on_with(g, step, value, step.position)


cdef void step_by_resuming(Graph* g, Stepping* step) noexcept nogil:
    cdef NativeFrame frame = step_frame(g, step, GENERATOR_OFFSET)
    seen, functions = feedback_at(g, operand_at(g, 3)), PointerList(NULL, 0, 0)
    frequent = frequent_targets(g, seen)
    for function in frequent.items[:frequent.count if step.may_inline else 0]:
        if is_inlineable_generator(g, function):
            append_to(g.space, &functions, function)
    cdef bint has_others = functions.count == 0 or functions.items[0] != seen
    choice = open_choice(g, functions.count + has_others)
    for function in functions.items[:functions.count]:
        if enters_way(g, choice):
            go_on_with(g, step, build_generator_step(g, step.iterator, function, &frame, &step.done), step.position)
    if has_others and enters_way(g, choice):
        step_by_calling(g, step)
    close_choice(g, choice)


cdef void step_by_method(Graph* g, Stepping* step, void* target) noexcept nogil:
    method = require_callee(g, step.position, target)
    builder_of(g).fallback = NULL
    native = <NativeFunction*>local_callable(g, method, KIND_NATIVE_FUNCTION)
    if native == NULL:
        step_by_script(g, step, method)
    elif native.step == <void*>step_generator:
        step_by_resuming(g, step)
    elif has_inline_step(g, native.step, hints_at(g, 2)):
        value = build_builtin_step(g, native.step, step.iterator, hints_at(g, 2), &step.done)
        go_on_with(g, step, value, step.position)
    else:
        step_by_calling(g, step)
    builder_of(g).checked_closure = NULL


cdef void step_through_iterator(Graph* g, Stepping* step) noexcept nogil:
    seen = feedback_at(g, operand_at(g, 2))
    targets = frequent_targets(g, seen)
    cdef bint has_others = targets.count == 0 or targets.items[0] != seen
    finish_at_hole(g, step.position, &step.done)
    choice = open_choice(g, targets.count + has_others)
    for target in targets.items[:targets.count]:
        if enters_way(g, choice):
            step_by_method(g, step, target)
    if has_others and enters_way(g, choice):
        insist(g, emit1(g, DO_NOT, emit1(g, DO_IS_INT32, step.position)))
        step_by_calling(g, step)
    close_choice(g, choice)


cdef void step_as_seen(Graph* g, Stepping* step, int receivers) noexcept nogil:
    if is_cautious(g):
        value = runtime2(g, RUN_STEP_ITERATION, step.iterator, step.position)
        following = listed_result(g, 1)
        go_on_with(g, step, finish_at_hole(g, value, &step.done), following)
    elif receivers == RECEIVER_ARRAY:
        step_through_array(g, step)
    elif receivers == RECEIVER_OTHER:
        step_through_iterator(g, step)
    else:
        fork = fork_on(g, emit1(g, DO_IS_INT32, step.position), no_values(), EITHER_WAY)
        go_on_at(g, fork.yes)
        step_through_array(g, step)
        go_on_at(g, fork.no)
        step_through_iterator(g, step)


cdef Node* translate_iterator_step(Graph* g, int pair) noexcept nogil:
    target = instruction_at_offset(g, operand_at(g, 1))
    # An exit from an inlined step does not keep the accumulator.
    cdef Stepping step = Stepping(
        registers_of(g)[pair], registers_of(g)[pair + 1], not has_bit(target.live, ACCUMULATOR), no_edges(), no_edges()
    )
    if not hints_at(g, 1):
        never_ran(g)
    registers_of(g)[pair + 1] = g.hole
    if is_reachable(g):
        step_as_seen(g, &step, hints_at(g, 1))
    go_on_at(g, step.done)
    continue_at(g, target)
    values = bind_edges(g, step.more, 2, NULL)
    if values == NULL:
        return NULL
    registers_of(g)[pair + 1] = values[1]
    return values[0]


cdef void translate_iterator_close(Graph* g, int pair, int quiet) noexcept nogil:
    iterator, position, choice = registers_of(g)[pair], registers_of(g)[pair + 1], open_choice(g, 2)
    registers_of(g)[pair + 1] = g.hole
    if enters_way(g, choice):
        require(g, emit1(g, DO_NEEDS_NO_CLOSING, position))
        end_way(g, choice, g.undefined)
    if enters_way(g, choice):
        runtime3(g, RUN_CLOSE_ITERATION, word_node(g, quiet), iterator, position)
        end_way(g, choice, g.undefined)
    close_choice(g, choice)
