# cython: infer_types=True
"""It is given a list: the counters, the totals, what the loop uses from outside, and the distance to the loop's bound.

It updates the totals there, and returns the turns done. Nothing in it can collect, so LLVM may optimize it freely.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from jsengine.backend.low.ir cimport (
    IS_AT_LEAST, IS_AT_MOST, IS_BELOW, IS_EQUAL, IS_GREATER, IS_LESS, IS_UNEQUAL, LOW_ADD, LOW_AND, LOW_AREA_ADDRESS,
    LOW_DIVIDE, LOW_INT32, LOW_MULTIPLY, LOW_OR, LOW_PARAMETER, LOW_SHIFT_LEFT, LOW_SUBTRACT, LowBlock, LowFunction,
    LowValue, LowValueList, fall_into, jump_if, low_binary, low_call, low_copy, low_immediate, low_int32, low_jump,
    low_load, low_move, low_numbered, low_return, low_select, low_store, low_test, low_truth, low_word, new_low_block,
    new_low_function, start_low_block, storage_shift, store_word, test_against,
)
from jsengine.backend.workspace cimport append_to, position_in, take_zeroed
from jsengine.heap.core_cells_gen cimport Value
from jsengine.jit.graph.nodes cimport Node, clear_notes, field_of, input_of, is_in_loop, last_of, new_block
from jsengine.jit.graph.numbers_gen cimport AS_INT32, AS_WORD, DO_CHECKED_MULTIPLY, DO_LOAD, DO_SMALL_MULTIPLY, DO_STORE
from jsengine.jit.graph.ranges cimport without_check
from jsengine.jit.lowering.conditions cimport check_test
from jsengine.jit.lowering.numbers cimport integer_operation, low_half, sign_extended
from jsengine.jit.lowering.unit cimport lower_node, prepare_block, start_lowered_block, storage_of
from jsengine.jit.lowering.values cimport (
    Lowering, finish_with, lowered, lowered_block, reserve_list, tagged_input, value_as, variable_from,
)
from jsengine.jit.passes.bulk_loops cimport BulkLoop

cdef enum:
    FEWEST_TURNS = 12
    # Between two polls.
    MOST_TURNS = 1 << 16
    # The real turns then find the elements in the cache.
    MOST_TRIED_TURNS = 1 << 10

# The bytes that a load or a store touches in the first turn and the last.
cdef struct Sweep:
    LowValue* first
    LowValue* last
    uint64_t size

cdef struct BulkLowering:
    Lowering lowering
    BulkLoop* loop
    LowValue* list
    LowValueList starts
    LowValue* count
    LowValue* last_turn


cdef int64_t step_size(BulkLoop* bulk) noexcept nogil:
    cdef int64_t step = bulk.steps.items[bulk.tested]
    return max(step, -step)


cdef LowValue* lower_bulk_call(Lowering* l, Node* call) noexcept nogil:
    f, bulk, done = l.function, <BulkLoop*>call.data, new_low_block(l.function, False)
    bulk.function = new_low_function(f.space)
    bulk.function.number = f.inner_functions.count
    append_to(f.space, &f.inner_functions, bulk.function)
    append_to(f.space, &l.bulk_loops, bulk)
    reserve_list(l, call.inputs.count + 1)
    bound = sign_extended(f, value_as(l, bulk.bound, AS_INT32))
    tested = sign_extended(f, value_as(l, input_of(call, bulk.tested), AS_INT32))
    reached = low_immediate(f, LOW_ADD, tested, bulk.offset)
    cdef bint goes_up = <int64_t>bulk.steps.items[bulk.tested] > 0
    distance = low_binary(f, LOW_SUBTRACT, bound if goes_up else reached, reached if goes_up else bound)
    for index in range(bulk.counters.count, bulk.counters.count + bulk.totals.count):
        put_in_list(l, call, index)
    turns = variable_from(f, low_int32(f, 0))
    jump_if(f, test_against(f, distance, IS_LESS, FEWEST_TURNS * step_size(bulk)), done, True)
    l.conditional_depth += 1
    for index in range(call.inputs.count):
        put_in_list(l, call, index)
    l.conditional_depth -= 1
    store_word(f, NULL, l.list + call.inputs.count * sizeof(Value), distance)
    cdef LowValue* list = low_numbered(f, LOW_AREA_ADDRESS, l.list)
    result = low_call(f, LOW_INT32, NULL, &list, 1)
    f.block.last.callee = bulk.function
    finish_with(f, turns, result, done)
    return turns


cdef void put_in_list(Lowering* l, Node* call, uint32_t index) noexcept nogil:
    node = input_of(call, index)
    low_store(l.function, storage_of(node.rep), NULL, NULL, l.list + index * sizeof(Value), value_as(l, node, node.rep))


cdef LowValue* listed_value(BulkLowering* b, uint32_t index, int rep) noexcept nogil:
    return low_load(b.lowering.function, storage_of(rep), b.list, NULL, index * sizeof(Value))


cdef LowValue* wide_value(Lowering* l, Node* node) noexcept nogil:
    if lowered(l, node).wide != NULL:
        return lowered(l, node).wide
    return value_as(l, node, AS_WORD) if node.rep == AS_WORD else sign_extended(l.function, value_as(l, node, AS_INT32))


cdef LowValue* wide_operation(
    LowFunction* f, int operation, LowValue* left, LowValue* right, bint is_checked
) noexcept nogil:
    result = low_binary(f, operation, left, right)
    f.block.last.cannot_overflow = is_checked
    return result


cdef void compute_linear(BulkLowering* b, LowValue* turn, bint is_checked) noexcept nogil:
    l, f, bulk = &b.lowering, b.lowering.function, b.loop
    for index in range(bulk.counters.count):
        advance = wide_operation(f, LOW_MULTIPLY, turn, low_word(f, bulk.steps.items[index]), is_checked)
        counter = lowered(l, bulk.counters.items[index])
        counter.wide = wide_operation(f, LOW_ADD, b.starts.items[index], advance, is_checked)
    for node in bulk.linear.items[:bulk.linear.count]:
        value = wide_value(l, input_of(node, 0))
        if node.inputs.count > 1:
            value = wide_operation(f, integer_operation(node.op), value, wide_value(l, input_of(node, 1)), is_checked)
        lowered(l, node).wide = value


cdef Node* linear_node(BulkLoop* bulk, uint32_t index) noexcept nogil:
    """The counters come first."""
    return bulk.counters.items[index] if index < bulk.counters.count else bulk.linear.items[index - bulk.counters.count]


cdef void check_linear(BulkLowering* b, LowValue* turn) noexcept nogil:
    l, f, bulk = &b.lowering, b.lowering.function, b.loop
    compute_linear(b, turn, False)
    for index in range(bulk.counters.count + bulk.linear.count):
        node = linear_node(bulk, index)
        check_test(l, test_against(f, low_immediate(f, LOW_ADD, wide_value(l, node), 1ULL << 31), IS_BELOW, 1ULL << 32))
        for factor in node.inputs.items[:2 if node.op in (DO_CHECKED_MULTIPLY, DO_SMALL_MULTIPLY) else 0]:
            check_test(l, test_against(f, wide_value(l, factor), IS_AT_LEAST, 0))
    for test in bulk.bounds_checks.items[:bulk.bounds_checks.count]:
        check_test(l, test_against(f, wide_value(l, input_of(test, 0)), IS_AT_LEAST, 0))
        check_test(l, low_test(IS_LESS, wide_value(l, input_of(test, 0)), wide_value(l, input_of(test, 1))))


cdef LowValue* element_address(Lowering* l, Node* access) noexcept nogil:
    shift = storage_shift(field_of(access).storage)
    offset = low_immediate(l.function, LOW_SHIFT_LEFT, wide_value(l, input_of(access, 1)), shift)
    return low_binary(l.function, LOW_ADD, tagged_input(l, access, 0), offset)


cdef LowValue* ends_before(LowFunction* f, Sweep one, Sweep other) noexcept nogil:
    high = low_select(f, low_test(IS_LESS, one.first, one.last), one.last, one.first)
    low = low_select(f, low_test(IS_LESS, other.first, other.last), other.first, other.last)
    return low_truth(f, low_test(IS_AT_MOST, low_immediate(f, LOW_ADD, high, one.size), low))


cdef LowValue* are_apart(LowFunction* f, Sweep one, Sweep other) noexcept nogil:
    return low_binary(f, LOW_OR, ends_before(f, one, other), ends_before(f, other, one))


cdef LowValue* trails(BulkLowering* b, Sweep load, Sweep store, bint loads_first) noexcept nogil:
    """Whether both move up at one pace, and the store never touches what is yet to be loaded."""
    f = b.lowering.function
    span = low_binary(f, LOW_SUBTRACT, load.last, load.first)
    lead = low_binary(f, LOW_SUBTRACT, low_immediate(f, LOW_ADD, store.first, store.size), load.first)
    truth = low_truth(f, low_test(IS_EQUAL, span, low_binary(f, LOW_SUBTRACT, store.last, store.first)))
    truth = low_binary(f, LOW_AND, truth, low_truth(f, test_against(f, span, IS_GREATER, 0)))
    whole_lead = low_binary(f, LOW_MULTIPLY, lead, b.last_turn)
    truth = low_binary(f, LOW_AND, truth, low_truth(f, low_test(IS_AT_MOST, whole_lead, span)))
    if loads_first:
        return truth
    apart = are_apart(f, Sweep(load.first, load.first, load.size), Sweep(store.first, store.first, store.size))
    return low_binary(f, LOW_AND, truth, apart)


cdef void check_ends(BulkLowering* b) noexcept nogil:
    """And for a trial, that it will read what the real turns do."""
    l, f, elements = &b.lowering, b.lowering.function, b.loop.elements
    count = elements.count if b.loop.tried.count else 0
    sweeps = <Sweep*>take_zeroed(f.space, count * sizeof(Sweep))
    check_linear(b, low_word(f, 0))
    for index in range(count):
        sweeps[index].first = element_address(l, elements.items[index])
        sweeps[index].size = 1 << storage_shift(field_of(elements.items[index]).storage)
    check_linear(b, b.last_turn)
    for index in range(count):
        sweeps[index].last = element_address(l, elements.items[index])
    for load in range(count):
        for store in range(count):
            if elements.items[load].op == DO_LOAD and elements.items[store].op == DO_STORE:
                apart = are_apart(f, sweeps[load], sweeps[store])
                either = low_binary(f, LOW_OR, apart, trails(b, sweeps[load], sweeps[store], load < store))
                check_test(l, test_against(f, either, IS_UNEQUAL, 0))


cdef void forget_conversions(Lowering* l) noexcept nogil:
    """Of the turns before, which do not dominate those to come."""
    l.graph.block = new_block(l.graph)
    node = l.graph.last_node
    while node != NULL:
        if node.note != NULL:
            lowered(l, node).converted_in = NULL
        node = node.made_before


cdef void lower_turn(BulkLowering* b, LowBlock* again, bint is_trial) noexcept nogil:
    l, bulk, header = &b.lowering, b.loop, b.loop.header
    for block in bulk.loop.blocks.items[1:bulk.loop.blocks.count]:
        prepare_block(l, block)
    for block in bulk.loop.blocks.items[:bulk.loop.blocks.count]:
        if block != header:
            start_lowered_block(l, block)
        for node in block.nodes.items[:block.nodes.count]:
            if node == last_of(&header.nodes):
                body = header.successors.items[is_in_loop(header.successors.items[1], bulk.loop)]
                low_jump(l.function, lowered_block(body).block)
            elif node == last_of(&header.predecessors.items[1].nodes):
                low_jump(l.function, again)
            elif position_in(&bulk.computed, node) >= 0 and not (is_trial and node.op == DO_STORE):
                lower_node(l, node, node.op if position_in(&bulk.tried, node) >= 0 else without_check(node.op))


cdef void lower_turns(BulkLowering* b, bint is_trial) noexcept nogil:
    l, f, bulk = &b.lowering, b.lowering.function, b.loop
    top, again, following = new_low_block(f, False), new_low_block(f, False), LowValueList(NULL, 0, 0)
    turn, l.failure = variable_from(f, low_word(f, 0)), variable_from(f, low_int32(f, 0))
    for index in range(bulk.totals.count):
        total = bulk.totals.items[index]
        lowered(l, total).value = variable_from(f, listed_value(b, bulk.counters.count + index, total.rep))
    fall_into(f, top)
    forget_conversions(l)
    compute_linear(b, turn, True)
    for index in range(bulk.counters.count + bulk.linear.count):
        note = lowered(l, linear_node(bulk, index))
        note.value = note.wide if linear_node(bulk, index).rep == AS_WORD else low_half(f, note.wide)
    lower_turn(b, again, is_trial)
    start_low_block(f, again)
    for index in range(bulk.totals.count):
        next_total = value_as(l, bulk.next_totals.items[index], bulk.totals.items[index].rep)
        append_to(f.space, &following, low_copy(f, next_total))
    for index in range(bulk.totals.count):
        low_move(f, lowered(l, bulk.totals.items[index]).value, following.items[index])
    low_move(f, turn, wide_operation(f, LOW_ADD, turn, low_word(f, 1), True))
    jump_if(f, low_test(IS_BELOW, turn, b.count), top, False)
    failure, l.failure = l.failure, NULL
    if is_trial:
        check_test(l, test_against(f, failure, IS_EQUAL, 0))


cdef void lower_bulk_function(Lowering* outer, BulkLoop* bulk) noexcept nogil:
    g, f = outer.graph, bulk.function
    b = <BulkLowering*>take_zeroed(g.space, sizeof(BulkLowering))
    l, b.loop, first_outside = &b.lowering, bulk, bulk.counters.count + bulk.totals.count
    l.graph, l.function, l.has_raw_floats, l.refusal = g, f, True, new_low_block(f, False)
    clear_notes(g)
    b.list = low_numbered(f, LOW_PARAMETER, 0)
    for index in range(bulk.counters.count):
        append_to(g.space, &b.starts, sign_extended(f, listed_value(b, index, AS_INT32)))
    for index in range(bulk.outside.count):
        note = lowered(l, bulk.outside.items[index])
        note.value, note.is_given = listed_value(b, first_outside + index, bulk.outside.items[index].rep), True
    distance = listed_value(b, first_outside + bulk.outside.count, AS_WORD)
    turns = low_immediate(f, LOW_DIVIDE, low_immediate(f, LOW_ADD, distance, step_size(bulk) - 1), step_size(bulk))
    turns = low_immediate(f, LOW_SUBTRACT, turns, bulk.spares_last_turn)
    most = low_word(f, MOST_TRIED_TURNS if bulk.tried.count else MOST_TURNS)
    b.count = low_select(f, low_test(IS_BELOW, turns, most), turns, most)
    b.last_turn = low_immediate(f, LOW_SUBTRACT, b.count, 1)
    for node in bulk.invariant.items[:bulk.invariant.count]:
        lower_node(l, node, node.op)
    check_ends(b)
    if bulk.tried.count:
        lower_turns(b, True)
    lower_turns(b, False)
    for index in range(bulk.totals.count):
        total = bulk.totals.items[index]
        offset = (bulk.counters.count + index) * sizeof(Value)
        low_store(f, storage_of(total.rep), b.list, NULL, offset, lowered(l, total).value)
    low_return(f, low_half(f, b.count))
    start_low_block(f, l.refusal)
    low_return(f, low_int32(f, 0))
