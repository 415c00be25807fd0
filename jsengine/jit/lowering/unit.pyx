# cython: infer_types=True
"""A function's code is given its Arguments, and a loop's the interpreter's Frame."""

from libc.stdint cimport int32_t, uint64_t

from jsengine.backend.low.ir cimport (
    ExitHandler, IS_EQUAL, IS_NOT_ABOVE, LOW_INT32, LOW_LEAVE, LOW_PARAMETER, LOW_SWITCH, LowBlock, LowFunction,
    LowValue, LowValueList, STORED_DOUBLE, STORED_INT32, STORED_WORD, add_low, call_native, jump_if, link_low_block,
    load_word, low_address, low_copy, low_jump, low_load, low_move, low_numbered, low_return, low_select, low_truth,
    low_word, new_low_block, new_low_function, new_low_value, start_low_block, store_word, test_against,
)
from jsengine.backend.workspace cimport append_to, position_in, take_zeroed
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.value cimport UNDEFINED
from jsengine.jit.deoptimizer cimport deoptimize
from jsengine.jit.exit_format cimport UnitArea
from jsengine.jit.graph.nodes cimport (
    Block, Graph, LIKELY_FALSE, LIKELY_TRUE, Node, clear_notes, field_of, fixed_regions_written, has_trait, input_of,
    last_of,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, AT_ISOLATE_FRAME, AT_UNIT_AREA_BASE, AT_UNIT_AREA_CALLER, AT_UNIT_AREA_UNIT, DO_BRANCH,
    DO_BRANCH_ON_TRUTH, DO_BULK_TOTAL, DO_CALL, DO_CHECK_ASSUMPTIONS, DO_DOUBLE_OF_BITS, DO_ENTRY, DO_ENTRY_OF, DO_EXIT,
    DO_FORCED_EXIT, DO_GUARD, DO_JUMP, DO_KNOWN_BIGINT, DO_LISTED_RESULT, DO_LOAD, DO_PARAMETER, DO_POLL,
    DO_RETURN_VALUE, DO_RUNTIME, DO_SELECT_INT32, DO_SELECT_VALUE, DO_SINGLE_OF_BITS, DO_SWITCH, DO_UNWIND, ENDS_BLOCK,
    IS_TEST, REGION_EVERYTHING,
)
from jsengine.jit.graph.tables_gen cimport OPERATIONS
from jsengine.jit.lowering.bigints cimport lower_bigint
from jsengine.jit.lowering.bulk cimport lower_bulk_call, lower_bulk_function
from jsengine.jit.lowering.calls cimport (
    fill_records, links_on_entry, loop_links_frames, lower_call, lower_entry_of, lower_poll, lower_runtime_call,
    record_offset, unlink_frames,
)
from jsengine.jit.lowering.conditions cimport branch_on, branch_on_truth, check_test, check_truth, test_of
from jsengine.jit.lowering.exits cimport current_exit, describe_state, unwinding_exit
from jsengine.jit.lowering.memory cimport intact_test, lower_memory, share_room, store_volatile
from jsengine.jit.lowering.numbers cimport lower_number
from jsengine.jit.lowering.values cimport (
    Links, LoweredBlock, Lowering, NOT_LINKED, finish_with, low_type, lowered, lowered_block, operand_value,
    reserve_list, value_as, variable_from,
)
from jsengine.jit.passes.bulk_loops cimport BulkLoop
from jsengine.jit.support cimport is_exit_forced
from jsengine.objects.isolate cimport Arguments


cdef void prepare_block(Lowering* l, Block* block) noexcept nogil:
    note = <LoweredBlock*>take_zeroed(l.graph.space, sizeof(LoweredBlock))
    block.note, note.block = note, <LowBlock*>take_zeroed(l.graph.space, sizeof(LowBlock))
    around = block.innermost
    while around != NULL:
        note.block.loop_depth += 1
        around = around.outer
    note.block.is_loop_header = block.loop != NULL
    for phi in block.phis.items[:block.phis.count]:
        lowered(l, phi).value = new_low_value(l.function, low_type(phi.rep))


cdef bint is_cold(Block* block) noexcept nogil:
    if block.predecessors.count == 0:
        return False
    if last_of(&block.nodes).op in (DO_EXIT, DO_UNWIND):
        return True
    first = block.predecessors.items[0]
    end = last_of(&first.nodes)
    if end.op == DO_BRANCH and end.data == (LIKELY_FALSE if block == first.successors.items[0] else LIKELY_TRUE):
        return True
    for way in block.predecessors.items[:block.predecessors.count if block.loop == NULL else 1]:
        if not lowered_block(way).block.is_cold:
            return False
    return True


cdef void lower_jump(Lowering* l, Block* block) noexcept nogil:
    """A phi that is another's input is read before any is assigned."""
    f, target, sources = l.function, block.successors.items[0], LowValueList(NULL, 0, 0)
    way = position_in(&target.predecessors, block)
    for phi in target.phis.items[:target.phis.count]:
        source = value_as(l, input_of(phi, way), phi.rep)
        for earlier in target.phis.items[:sources.count if target.loop != NULL else 0]:
            source = low_copy(f, source) if source == lowered(l, earlier).value else source
        append_to(f.space, &sources, source)
    for index in range(sources.count):
        if lowered(l, target.phis.items[index]).value != sources.items[index]:
            low_move(f, lowered(l, target.phis.items[index]).value, sources.items[index])
    low_jump(f, lowered_block(target).block)


cdef void lower_end(Lowering* l, Node* node) noexcept nogil:
    f, successors = l.function, node.block.successors
    if node.op == DO_JUMP:
        lower_jump(l, node.block)
    elif node.op in (DO_BRANCH, DO_BRANCH_ON_TRUTH):
        yes, no = lowered_block(successors.items[0]).block, lowered_block(successors.items[1]).block
        if node.op == DO_BRANCH:
            branch_on(l, input_of(node, 0), yes, no)
        else:
            branch_on_truth(l, input_of(node, 0), yes, no)
    elif node.op == DO_SWITCH:
        value = operand_value(l, node, 0)
        add_low(f, LOW_SWITCH, NULL, 1).inputs[0] = value
        for successor in successors.items[:successors.count]:
            link_low_block(f, lowered_block(successor).block)
    elif node.op == DO_RETURN_VALUE:
        value = operand_value(l, node, 0)
        unlink_frames(l)
        low_return(f, value)
    else:
        exit = current_exit(l) if node.op == DO_EXIT else unwinding_exit(l)
        add_low(f, LOW_LEAVE, NULL, 0).exit = exit


cdef LowValue* lower_parameter(LowFunction* f, LowValue* values, LowValue* count, int index) noexcept nogil:
    done, value = new_low_block(f, False), variable_from(f, low_word(f, <uint64_t>UNDEFINED))
    jump_if(f, test_against(f, count, IS_NOT_ABOVE, index), done, False)
    finish_with(f, value, load_word(f, values, index * sizeof(Value)), done)
    return value


cdef LowValue* lower_operation(Lowering* l, Node* node, int op) noexcept nogil:
    """The ranges are sections of the table of operations."""
    f = l.function
    if has_trait(op, ENDS_BLOCK):
        lower_end(l, node)
    elif has_trait(op, IS_TEST):
        return low_truth(f, test_of(l, node)) if lowered(l, node).is_saved else NULL
    elif op == DO_ENTRY:
        return l.base
    elif op == DO_PARAMETER:
        return lower_parameter(f, operand_value(l, node, 0), operand_value(l, node, 1), node.data)
    elif op == DO_GUARD:
        check_truth(l, input_of(node, 0), True)
    elif op == DO_FORCED_EXIT:
        check_test(l, test_against(f, call_native(f, LOW_INT32, <void*>is_exit_forced, l.vm, NULL), IS_EQUAL, 0))
    elif op == DO_CHECK_ASSUMPTIONS:
        check_test(l, intact_test(f, low_address(f, l.graph.image.request.watchpoint)))
    elif op in (DO_SELECT_INT32, DO_SELECT_VALUE):
        yes, no = operand_value(l, node, 1), operand_value(l, node, 2)
        return low_select(f, test_of(l, input_of(node, 0)), yes, no)
    elif op < DO_KNOWN_BIGINT:
        return lower_number(l, node, op)
    elif op < DO_LOAD:
        return lower_bigint(l, node)
    elif op < DO_RUNTIME:
        return lower_memory(l, node)
    elif op in (DO_RUNTIME, DO_CALL):
        return lower_runtime_call(l, node) if op == DO_RUNTIME else lower_call(l, node)
    elif op == DO_ENTRY_OF:
        return lower_entry_of(l, operand_value(l, node, 0), operand_value(l, node, 1))
    elif op in (DO_LISTED_RESULT, DO_BULK_TOTAL):
        return low_load(f, storage_of(node.rep), NULL, NULL, l.list + node.data * sizeof(Value))
    elif op == DO_POLL:
        lower_poll(l, node)
    else:
        return lower_bulk_call(l, node)
    return NULL


cdef int storage_of(int rep) noexcept nogil:
    return STORED_DOUBLE if rep == AS_FLOAT else STORED_INT32 if low_type(rep) == LOW_INT32 else STORED_WORD


cdef void lower_node(Lowering* l, Node* node, int op) noexcept nogil:
    l.node = node
    value = lower_operation(l, node, op)
    lowered(l, node).value = value


cdef void start_lowered_block(Lowering* l, Block* block) noexcept nogil:
    l.graph.block = block
    start_low_block(l.function, lowered_block(block).block)


cdef bint survey_nodes(Lowering* l) noexcept nogil:
    """Describes the exits and lays out the area. True if the unit may call a script."""
    cdef bint calls_scripts = False
    cdef int32_t deepest = -1, keepers = 0
    for block in l.graph.blocks.items[:l.graph.blocks.count]:
        prepare_block(l, block)
        share_room(l, block)
        lowered_block(block).block.is_cold = is_cold(block)
        for node in block.nodes.items[:block.nodes.count]:
            if node.state != NULL:
                describe_state(l, node.state)
            if node.position != NULL:
                deepest = max(deepest, <int32_t>node.position.activation.depth)
                calls_scripts |= fixed_regions_written(node) >> REGION_EVERYTHING & 1
            keepers += node.op == DO_LOAD and field_of(node).is_borrowed
            l.may_collect |= node.op == DO_RUNTIME or OPERATIONS[node.op].writes != 0
            l.has_raw_floats |= node.rep == AS_FLOAT and node.op in (DO_LOAD, DO_SINGLE_OF_BITS, DO_DOUBLE_OF_BITS)
    l.links_frames, l.arguments = deepest >= 0, sizeof(UnitArea)
    l.records = l.arguments + (sizeof(Arguments) if calls_scripts else 0)
    l.next_keeper = record_offset(l, deepest + 1)
    l.list = l.next_keeper + keepers * sizeof(Value)
    reserve_list(l, 0)
    return calls_scripts


cdef void lower_prologue(Lowering* l, bint calls_scripts) noexcept nogil:
    f, g = l.function, l.graph
    l.vm = low_numbered(f, LOW_PARAMETER, 0)
    l.base = low_numbered(f, LOW_PARAMETER, 1)
    l.links = Links(g.root, 0) if g.entered_loop != NULL else Links(NULL, NOT_LINKED)
    store_word(f, NULL, AT_UNIT_AREA_BASE, l.base)
    if l.may_collect:
        # Whatever replaces this code must not free it while it runs.
        store_volatile(l, AT_UNIT_AREA_UNIT, low_address(f, g.image.request.unit))
    if l.links_frames and g.entered_loop == NULL:
        store_word(f, NULL, AT_UNIT_AREA_CALLER, load_word(f, l.vm, AT_ISOLATE_FRAME))
        if calls_scripts:
            lower_poll(l, NULL)
        for block in g.blocks.items[:g.blocks.count]:
            if block.loop != NULL and l.links.filled == NULL and loop_links_frames(block.loop):
                fill_records(l, g.root, NULL)
                l.links.filled = g.root
    low_jump(f, lowered_block(g.blocks.items[0]).block)


cdef void lower_unit(Lowering* l, Graph* g) noexcept nogil:
    l.graph, l.function = g, new_low_function(g.space)
    l.function.exit_handler, l.function.exit_context = <ExitHandler><void*>deoptimize, g.image.request.unit
    l.function.is_movable = g.image.request.is_movable
    clear_notes(g)
    lower_prologue(l, survey_nodes(l))
    for block in g.blocks.items[:g.blocks.count]:
        start_lowered_block(l, block)
        l.links = links_on_entry(block) if block.predecessors.count else l.links
        for node in block.nodes.items[:block.nodes.count]:
            lower_node(l, node, node.op)
        lowered_block(block).links = l.links
    for bulk in (<BulkLoop**>l.bulk_loops.items)[:l.bulk_loops.count]:
        lower_bulk_function(l, bulk)


cdef Lowering* lower_graph(Graph* g) noexcept nogil:
    lowering = <Lowering*>take_zeroed(g.space, sizeof(Lowering))
    lower_unit(lowering, g)
    return lowering
