# cython: infer_types=True
"""The area has the instance, so that the collector finds its code in use, and then the row of a wide call.

Like baseline code, this spends the budget in the function's entry, and ticks when that is gone. Loops spend fuel in a
register instead, which is charged to the budget on leaving.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from jsengine.backend.low.ir cimport (
    IS_EQUAL, IS_LESS, IS_NOT_BELOW, IS_UNEQUAL, LOW_ADD, LOW_AREA_ADDRESS, LOW_INT32, LOW_LEAVE, LOW_PARAMETER,
    LOW_SINGLE, LOW_SUBTRACT, LOW_SWITCH, LOW_TAIL_CALL, LOW_VECTOR, LOW_WORD, LOW_ZERO_EXTEND, LowBlock, LowFunction,
    LowValue, STORED_INT32, STORED_VECTOR, STORED_WORD, add_low, jump_if, link_low_block, load_word, low_binary,
    low_branch, low_call, low_copy, low_immediate, low_int32, low_jump, low_load, low_move, low_numbered, low_return,
    low_store, low_test, low_unary, low_word, make_indirect, negated, new_low_block, new_low_function, new_low_state,
    new_low_value, start_low_block, store_word, test_against,
)
from jsengine.backend.workspace cimport Workspace, append_word, has_bit, take_zeroed
from jsengine.base.limits cimport Limits
from jsengine.heap.core_cells_gen cimport Bytes
from jsengine.heap.wasm_cells_gen cimport WasmContext, WasmReference
from jsengine.wasm.calls cimport return_address
from jsengine.wasm.helpers cimport raise_trap
from jsengine.wasm.module cimport WasmEntry
from jsengine.wasm.numbers_gen cimport (
    DO_CALL, DO_CONSTANT, DO_DROP, DO_JUMP, DO_JUMP_IF, DO_JUMP_UNLESS, DO_LABEL, DO_LOCALS, DO_LOCAL_GET, DO_LOCAL_SET,
    DO_LOCAL_TEE, DO_LOOP, DO_PICK, DO_RESULT, DO_RETURN, DO_SWITCH, DO_TAIL_CALL, DO_TAIL_CALL_REFERENCE,
    DO_UNREACHABLE, MACHINE_V128, WASM_ENTRY_BUDGET, WASM_FIRST_OPERATION, WASM_REGISTER_ARGUMENTS, WASM_SLOT_BYTES,
    WASM_TRAP_PENDING, WASM_TRAP_STACK, WASM_TRAP_UNREACHABLE, WASM_WIDE_RESULTS,
)
from jsengine.wasm.quick.expansion cimport expand_operation, trap_exit, trap_unless
from jsengine.wasm.quick.memos cimport forget_fields
from jsengine.wasm.quick.state cimport Local, NO_LOCAL, Operand, Translation, spend_effort
from jsengine.wasm.quick.terms cimport Term, constant_term, from_word, test_of, value_of, value_term, word_of
from jsengine.wasm.quick.variables cimport (
    arrive, depart, find_live_locals, low_type_of, merge_met_values, pop_operands, push_term, write_local,
)
from jsengine.wasm.quick.vectors cimport push_vector_constant, vector_snippets
from jsengine.wasm.recipes_gen cimport fill_recipe_meanings
from jsengine.wasm.stack_frames cimport FrameRecord
from jsengine.wasm.steps cimport WasmRequest, WasmStep, operation_facts
from jsengine.wasm.tiers cimport QUICK_BUDGET, wasm_quick_tick

cdef enum:
    ROW = 16
    # A run through some code is taken to meet this many of its branches, but at least one in so many of its steps.
    BRANCHES_MET = 6
    LEAST_SHARE = 64


cdef uint64_t take_trap(void* frame, uint64_t what, void* area, uint64_t* words) noexcept nogil:
    raise_trap((<WasmContext**>area)[0], what, FrameRecord(<FrameRecord*>frame, <char*>return_address()))
    return 0


cdef LowValue* entry_address(Translation* t, uint32_t function) noexcept nogil:
    return low_word(t.f, t.request.entries + function * sizeof(WasmEntry))


# Ticks

cdef uint32_t cost_of(Translation* t, const WasmStep* step, const WasmStep* end) noexcept nogil:
    """Roughly, the steps that one run through these takes. Inner loops pay for themselves."""
    cdef uint64_t steps = 0, branches = 0
    while step < end:
        steps += 1
        branches += step.action in (DO_JUMP, DO_JUMP_IF, DO_JUMP_UNLESS)
        step += max(step.d, 1U) if step.action == DO_LOOP else 1
    return min(1 + max(steps * BRANCHES_MET // (branches + BRANCHES_MET), steps // LEAST_SHARE), <uint64_t>QUICK_BUDGET)


cdef void move_to_optimized(Translation* t, LowValue* code) noexcept nogil:
    """It reads a row like the baseline's frame before it does anything else, so all calls can share one."""
    cdef (LowValue*)[2] arguments = [t.instance, low_word(t.f, t.request.row)]
    f, live = t.f, t.labels[t.step.a].live
    spend_effort(t, t.enter.a)
    for local in range(t.enter.a):
        if has_bit(live, local):
            write_slot(t, arguments[1], local * WASM_SLOT_BYTES, value_term(t.locals[local].value))
    if t.results != NULL:
        store_word(f, arguments[1], t.enter.a * WASM_SLOT_BYTES + 8, t.results)
    result = low_call(f, LOW_WORD, code, arguments, 2)
    f.block.last.calls_peer = True
    low_return(f, result)


cdef void tick_if_spent(Translation* t, LowValue* left, uint32_t loop) noexcept nogil:
    f, onward, ticking = t.f, new_low_block(t.f, False), new_low_block(t.f, True)
    cdef (LowValue*)[3] arguments = [t.instance, low_word(f, t.request.function), low_word(f, loop)]
    low_branch(f, test_against(f, left, IS_LESS, 0), ticking, onward)
    start_low_block(f, ticking)
    answer = low_call(f, LOW_WORD, low_word(f, <uint64_t>wasm_quick_tick), arguments, 3)
    trap_unless(t, test_against(f, answer, IS_UNEQUAL, -1), WASM_TRAP_PENDING, 0)
    if left == t.fuel:
        low_move(f, t.fuel, low_int32(f, QUICK_BUDGET))
    if loop:
        jump_if(f, test_against(f, answer, IS_EQUAL, 0), onward, False)
        move_to_optimized(t, answer)
    else:
        low_jump(f, onward)
    start_low_block(f, onward)


cdef LowValue* spend_budget(Translation* t, LowValue* cost) noexcept nogil:
    f, entry = t.f, entry_address(t, t.request.function)
    left = low_binary(f, LOW_SUBTRACT, low_load(f, STORED_INT32, entry, NULL, WASM_ENTRY_BUDGET), cost)
    low_store(f, STORED_INT32, entry, NULL, WASM_ENTRY_BUDGET, left)
    return left


cdef void charge_fuel(Translation* t) noexcept nogil:
    if t.fuel != NULL:
        spend_budget(t, low_binary(t.f, LOW_SUBTRACT, low_int32(t.f, QUICK_BUDGET), t.fuel))


# Control

cdef LowBlock* target_of(Translation* t, const WasmStep* jump) noexcept nogil:
    depart(t, jump)
    return t.labels[jump.a].block


cdef void place_label(Translation* t) noexcept nogil:
    f, step = t.f, t.step
    if step.detail:
        low_jump(f, target_of(t, step))
    if step.action == DO_LOOP:
        append_word(t.space, &t.loop_ends, <uint64_t>(step + step.d))
    block = t.labels[step.a].block
    block.is_cold, block.is_loop_header, block.loop_depth = False, step.action == DO_LOOP, t.loop_ends.count
    start_low_block(f, block)
    arrive(t, step)
    if step.action == DO_LOOP:
        spending = add_low(f, LOW_SUBTRACT, t.fuel, 2)
        spending.inputs[0], spending.inputs[1] = t.fuel, low_int32(f, cost_of(t, step + 1, step + step.d))
        spending.cannot_overflow = True
        tick_if_spent(t, t.fuel, step.a + 1 if step.b + step.c == 0 and t.request.may_be_optimized else 0)


cdef void leave_ended_loops(Translation* t) noexcept nogil:
    while t.loop_ends.count and t.loop_ends.items[t.loop_ends.count - 1] <= <uint64_t>t.step:
        t.loop_ends.count -= 1
        if t.f.block.last == NULL:
            t.f.block.loop_depth = t.loop_ends.count


cdef void branch(Translation* t) noexcept nogil:
    f, test = t.f, test_of(t.f, pop_operands(t, 1).term)
    target = target_of(t, t.step)
    jump_if(f, test if t.step.action == DO_JUMP_IF else negated(test), target, False)


cdef void switch(Translation* t) noexcept nogil:
    number, jumps, count = value_of(t.f, pop_operands(t, 1).term), t.step + 1, t.step.a + 1
    for index in range(count):
        depart(t, jumps + index)
    add_low(t.f, LOW_SWITCH, NULL, 1).inputs[0] = number
    for index in range(count):
        link_low_block(t.f, t.labels[jumps[index].a].block)
    t.step += count


cdef void write_slot(Translation* t, LowValue* row, int32_t offset, Term term) noexcept nogil:
    if term.type == LOW_VECTOR:
        low_store(t.f, STORED_VECTOR, row, NULL, offset, value_of(t.f, term))
        return
    word = word_of(t.f, term)
    store_word(t.f, row, offset, low_unary(t.f, LOW_ZERO_EXTEND, LOW_WORD, word) if word.type == LOW_INT32 else word)


cdef void write_row(Translation* t, LowValue* row, int32_t offset, uint32_t count) noexcept nogil:
    operands = pop_operands(t, count)
    for index in range(count):
        write_slot(t, row, offset + index * WASM_SLOT_BYTES, operands[index].term)


cdef Term read_slot(Translation* t, LowValue* row, int32_t offset, int type) noexcept nogil:
    if type == LOW_VECTOR:
        return value_term(low_load(t.f, STORED_VECTOR, row, NULL, offset))
    cdef int storage = STORED_INT32 if type in (LOW_INT32, LOW_SINGLE) else STORED_WORD
    return from_word(t.f, type, low_load(t.f, storage, row, NULL, offset))


cdef void finish(Translation* t) noexcept nogil:
    charge_fuel(t)
    if t.results != NULL:
        write_row(t, t.results, 0, t.step.c)
    cdef bint has_word = t.results == NULL and t.step.c != 0
    low_return(t.f, word_of(t.f, pop_operands(t, 1).term) if has_word else low_word(t.f, 0))


# Calls

cdef int take_arguments(Translation* t, LowValue** arguments, bint is_tail) noexcept nogil:
    """Gives the number of words."""
    f, count = t.f, t.step.b
    if not t.step.detail:
        operands = pop_operands(t, count)
        for index in range(count):
            arguments[index] = word_of(f, operands[index].term)
        return count
    if is_tail:
        cell = load_word(f, t.instance, <size_t>&(<WasmContext*>NULL).tail_row)
        write_row(t, cell, sizeof(Bytes), count)
        arguments[0] = low_immediate(f, LOW_ADD, cell, sizeof(Bytes))
        arguments[1] = t.results if t.results != NULL else low_word(f, 0)
    else:
        f.area_bytes = max(f.area_bytes, <uint32_t>(ROW + max(count, t.step.c) * WASM_SLOT_BYTES))
        write_row(t, NULL, ROW, count)
        arguments[0] = arguments[1] = low_numbered(f, LOW_AREA_ADDRESS, ROW)
    return 2


cdef void call(Translation* t) noexcept nogil:
    cdef (LowValue*)[<int>WASM_REGISTER_ARGUMENTS + 1] arguments
    f, step = t.f, t.step
    cdef bint is_tail = step.action in (DO_TAIL_CALL, DO_TAIL_CALL_REFERENCE)
    cdef bint is_direct = step.action in (DO_CALL, DO_TAIL_CALL)
    cdef LowValue* reference = NULL if is_direct else value_of(f, pop_operands(t, 1).term)
    if is_tail:
        charge_fuel(t)
    count = take_arguments(t, arguments + 1, is_tail)
    arguments[0] = t.instance if is_direct else load_word(f, reference, <size_t>&(<WasmReference*>NULL).receiver)
    entry = entry_address(t, step.a) if is_direct else load_word(f, reference, <size_t>&(<WasmReference*>NULL).entry)
    word = low_call(f, LOW_WORD, entry, arguments, count + 1)
    make_indirect(f, step.d)
    forget_fields(&t.memos)
    if is_tail:
        f.block.last.operation = LOW_TAIL_CALL
        return
    for index in range(step.c):
        type = low_type_of(t, step[1 + index].detail)
        if step.detail & WASM_WIDE_RESULTS:
            push_term(t, read_slot(t, NULL, ROW + index * WASM_SLOT_BYTES, type), NO_LOCAL)
        else:
            push_term(t, from_word(f, type, word), NO_LOCAL)


# The function

cdef void translate_step(Translation* t) noexcept nogil:
    f, step = t.f, t.step
    if step.action >= WASM_FIRST_OPERATION:
        expand_operation(t)
    elif step.action == DO_LOCAL_GET:
        push_term(t, value_term(t.locals[step.a].value), step.a)
    elif step.action in (DO_LOCAL_SET, DO_LOCAL_TEE):
        operand = pop_operands(t, 1)[0]
        reach = t.locals[operand.local].reach if operand.local != NO_LOCAL else 0
        write_local(t, step.a, operand.term, operand.local == NO_LOCAL)
        t.locals[step.a].reach = reach
        if step.action == DO_LOCAL_TEE:
            push_term(t, value_term(t.locals[step.a].value), step.a)
    elif step.action == DO_CONSTANT and step.detail == MACHINE_V128:
        push_vector_constant(t)
    elif step.action == DO_CONSTANT:
        push_term(t, constant_term(low_type_of(t, step.detail), <uint64_t>step.b << 32 | step.a), NO_LOCAL)
    elif step.action == DO_DROP:
        pop_operands(t, 1)
    elif step.action == DO_PICK:
        push_term(t, value_term(low_copy(f, value_of(f, t.stack[step.a].term))), NO_LOCAL)
    elif step.action in (DO_LABEL, DO_LOOP):
        place_label(t)
    elif step.action == DO_JUMP:
        low_jump(f, target_of(t, step))
    elif step.action in (DO_JUMP_IF, DO_JUMP_UNLESS):
        branch(t)
    elif step.action == DO_SWITCH:
        switch(t)
    elif step.action == DO_RETURN:
        finish(t)
    elif step.action == DO_UNREACHABLE:
        add_low(f, LOW_LEAVE, NULL, 0).exit = trap_exit(t, WASM_TRAP_UNREACHABLE, step.d)
        f.block.is_cold = f.block.number != 0
    elif step.action != DO_RESULT:
        call(t)


cdef void declare_locals(Translation* t) noexcept nogil:
    cdef uint32_t count = 0
    t.locals = <Local*>take_zeroed(t.space, t.enter.a * sizeof(Local))
    t.local_types = <uint8_t*>take_zeroed(t.space, t.enter.a)
    t.body = t.enter + 1
    while t.body.action == DO_LOCALS:
        memset(t.local_types + count, t.body.detail, t.body.a)
        count += t.body.a
        t.body += 1


cdef void start_locals(Translation* t, LowValue** words, const uint64_t* live) noexcept nogil:
    """At a loop, the first word is the baseline's frame."""
    cdef Term term
    for local in range(t.enter.a):
        if not has_bit(live, local):
            continue
        type = low_type_of(t, t.local_types[local])
        if t.request.loop or (local < t.enter.b and t.enter.detail):
            term = read_slot(t, words[0], local * WASM_SLOT_BYTES, type)
        else:
            term = from_word(t.f, type, words[local]) if local < t.enter.b else constant_term(type, 0)
        value = value_of(t.f, term)
        t.locals[local].value = low_copy(t.f, value) if value.is_constant else value


cdef void prepare_for_steps(Translation* t) noexcept nogil:
    cdef bint has_calls = False, has_accesses = False, has_loops = False
    f, step = t.f, t.body
    while step < t.end:
        has_calls |= DO_CALL <= step.action <= DO_TAIL_CALL_REFERENCE
        has_loops |= step.action == DO_LOOP
        has_accesses |= operation_facts(step.action).access != 0
        step += 1
    store_word(f, NULL, 0, t.instance)
    if has_calls:
        bound = low_word(f, <uint64_t>&(<Limits*>t.request.limits).stack_bound)
        trap_unless(t, low_test(IS_NOT_BELOW, low_numbered(f, LOW_AREA_ADDRESS, 0), bound), WASM_TRAP_STACK, 0)
        make_indirect(f, 0)
    tick_if_spent(t, spend_budget(t, low_int32(f, cost_of(t, t.body, t.end))), 0)
    if has_accesses:
        t.memory = load_word(f, t.instance, <size_t>&(<WasmContext*>NULL).memory_base)
    if has_loops:
        t.fuel = low_copy(f, low_int32(f, QUICK_BUDGET))


cdef void skip_to_loop(Translation* t) noexcept nogil:
    """What comes before it is translated all the same, since an outer loop may lead back there."""
    cdef WasmStep jump = WasmStep(DO_JUMP, 0, t.request.loop - 1, 0, 0, 0)
    t.step = t.enter
    low_jump(t.f, target_of(t, &jump))
    start_low_block(t.f, new_low_block(t.f, False))
    for local in range(t.enter.a):
        if has_bit(t.labels[t.enter.c].live, local):
            t.locals[local] = Local(new_low_value(t.f, low_type_of(t, t.local_types[local])), 0)


cdef void enter_function(Translation* t) noexcept nogil:
    cdef (LowValue*)[<int>WASM_REGISTER_ARGUMENTS] words
    f, loop = t.f, t.request.loop
    t.instance = low_numbered(f, LOW_PARAMETER, 0)
    for index in range(1 if loop else 2 if t.enter.detail else t.enter.b):
        words[index] = low_numbered(f, LOW_PARAMETER, index + 1)
    if t.enter.detail & WASM_WIDE_RESULTS:
        t.results = load_word(f, words[0], t.enter.a * WASM_SLOT_BYTES + 8) if loop else words[1]
    start_locals(t, words, t.labels[loop - 1 if loop else t.enter.c].live)
    prepare_for_steps(t)
    if loop:
        skip_to_loop(t)


cdef LowFunction* translate_wasm(Workspace* space, const WasmRequest* request) noexcept nogil:
    t = <Translation*>take_zeroed(space, sizeof(Translation))
    t.space, t.request, t.f = space, request, new_low_function(space)
    t.enter = <const WasmStep*>(request + 1)
    t.end = t.enter + request.step_count
    t.stack = <Operand*>take_zeroed(space, (t.enter.d + 1) * sizeof(Operand))
    t.no_state, t.snippets = new_low_state(t.f), vector_snippets()
    t.f.keeps_frame_pointer, t.f.area_bytes, t.f.exit_handler = True, ROW, take_trap
    fill_recipe_meanings(t.meanings)
    declare_locals(t)
    find_live_locals(t)
    enter_function(t)
    t.step = t.body
    while t.step < t.end:
        leave_ended_loops(t)
        translate_step(t)
        t.step += 1
    merge_met_values(t)
    return t.f
