# cython: infer_types=True
"""Adding values, blocks and instructions to a function."""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.workspace cimport WordTable, Workspace, append_to, look_up_word, put_word, take_zeroed
from jsengine.base.platform cimport double_bits


cdef LowFunction* new_low_function(Workspace* space) noexcept nogil:
    f = <LowFunction*>take_zeroed(space, sizeof(LowFunction))
    f.space = space
    start_low_block(f, new_low_block(f, False))
    return f


cdef LowValue* new_low_value(LowFunction* f, int type) noexcept nogil:
    value = <LowValue*>take_zeroed(f.space, sizeof(LowValue))
    value.type, value.number = type, f.values.count
    append_to(f.space, &f.values, value)
    return value


cdef LowValue* constant_in(LowFunction* f, WordTable* table, int type, uint64_t bits) noexcept nogil:
    value = <LowValue*>look_up_word(table, bits)
    if value == NULL:
        value = new_low_value(f, type)
        value.is_constant, value.bits = True, bits
        put_word(f.space, table, bits, value)
    return value


cdef LowValue* low_constant(LowFunction* f, int type, uint64_t bits) noexcept nogil:
    return constant_in(f, &f.constants[type], type, <uint32_t>bits if type == LOW_INT32 else bits)


cdef LowValue* low_address(LowFunction* f, const void* address) noexcept nogil:
    cdef bint is_marked = f.is_movable and <uint64_t>address >> 32 == 0
    return constant_in(f, &f.addresses, LOW_WORD, <uint64_t>address | <uint64_t>is_marked << <int>LOW_ADDRESS_BIT)


cdef LowValue* low_word(LowFunction* f, uint64_t bits) noexcept nogil:
    return low_constant(f, LOW_WORD, bits)


cdef LowValue* low_int32(LowFunction* f, uint64_t bits) noexcept nogil:
    return low_constant(f, LOW_INT32, bits)


cdef LowValue* low_float(LowFunction* f, double number) noexcept nogil:
    return low_constant(f, LOW_FLOAT, double_bits(number))


cdef LowBlock* new_low_block(LowFunction* f, bint is_cold) noexcept nogil:
    block = <LowBlock*>take_zeroed(f.space, sizeof(LowBlock))
    if f.block != NULL:
        block.is_cold, block.loop_depth = is_cold or f.block.is_cold, f.block.loop_depth
    return block


cdef void start_low_block(LowFunction* f, LowBlock* block) noexcept nogil:
    block.number = f.blocks.count
    append_to(f.space, &f.blocks, block)
    f.block = block


cdef LowState* new_low_state(LowFunction* f) noexcept nogil:
    state = <LowState*>take_zeroed(f.space, sizeof(LowState))
    state.number = f.states.count
    append_to(f.space, &f.states, state)
    return state


cdef LowExit* new_low_exit(LowFunction* f, LowState* state) noexcept nogil:
    exit = <LowExit*>take_zeroed(f.space, sizeof(LowExit))
    exit.number, exit.state, state.is_used = f.exits.count, state, True
    append_to(f.space, &f.exits, exit)
    return exit


cdef LowInstruction* add_low(LowFunction* f, int operation, LowValue* result, int input_count) noexcept nogil:
    added = <LowInstruction*>take_zeroed(f.space, sizeof(LowInstruction) + input_count * sizeof(LowValue*))
    added.operation, added.result, added.input_count = operation, result, input_count
    added.inputs = <LowValue**>(added + 1)
    if result != NULL:
        result.assignments += 1
    if f.block.last == NULL:
        f.block.first = added
    else:
        f.block.last.next = added
    f.block.last = added
    f.instruction_count += 1
    return added


cdef void low_move(LowFunction* f, LowValue* target, LowValue* source) noexcept nogil:
    add_low(f, LOW_MOVE, target, 1).inputs[0] = source


cdef LowValue* low_unary(LowFunction* f, int operation, int type, LowValue* operand) noexcept nogil:
    added = add_low(f, operation, new_low_value(f, type), 1)
    added.inputs[0] = operand
    return added.result


cdef LowValue* low_copy(LowFunction* f, LowValue* source) noexcept nogil:
    return low_unary(f, LOW_MOVE, source.type, source)


cdef LowValue* low_binary(LowFunction* f, int operation, LowValue* left, LowValue* right) noexcept nogil:
    added = add_low(f, operation, new_low_value(f, left.type), 2)
    added.inputs[0], added.inputs[1] = left, right
    return added.result


cdef LowValue* low_immediate(LowFunction* f, int operation, LowValue* left, uint64_t bits) noexcept nogil:
    return low_binary(f, operation, left, low_constant(f, left.type, bits))


cdef LowValue* low_numbered(LowFunction* f, int operation, int32_t offset) noexcept nogil:
    added = add_low(f, operation, new_low_value(f, LOW_WORD), 0)
    added.offset = offset
    return added.result


cdef int storage_shift(int storage) noexcept nogil:
    if storage >= STORED_DOUBLE or storage == STORED_WORD:
        return 3 + (storage == STORED_VECTOR)
    return 2 if storage in (STORED_INT32, STORED_SINGLE) else storage in (STORED_INT16, STORED_UINT16)


cdef LowValue* low_load(LowFunction* f, int storage, LowValue* base, LowValue* index, int32_t offset) noexcept nogil:
    cdef int type = LOW_FLOAT if storage >= STORED_SINGLE else LOW_WORD if storage == STORED_WORD else LOW_INT32
    added = add_low(f, LOW_LOAD, new_low_value(f, LOW_VECTOR if storage == STORED_VECTOR else type), 2)
    added.inputs[0], added.inputs[1], added.storage, added.offset = base, index, storage, offset
    return added.result


cdef void low_store(
    LowFunction* f, int storage, LowValue* base, LowValue* index, int32_t offset, LowValue* value
) noexcept nogil:
    added = add_low(f, LOW_STORE, NULL, 3)
    added.inputs[0], added.inputs[1], added.inputs[2] = base, index, value
    added.storage, added.offset = storage, offset


cdef LowValue* load_word(LowFunction* f, LowValue* base, int32_t offset) noexcept nogil:
    return low_load(f, STORED_WORD, base, NULL, offset)


cdef void store_word(LowFunction* f, LowValue* base, int32_t offset, LowValue* value) noexcept nogil:
    low_store(f, STORED_WORD, base, NULL, offset, value)


cdef LowValue* low_call(LowFunction* f, int type, LowValue* callee, LowValue** arguments, int count) noexcept nogil:
    added = add_low(f, LOW_CALL, new_low_value(f, type), count + 1)
    added.inputs[0] = callee
    memcpy(added.inputs + 1, arguments, count * sizeof(LowValue*))
    return added.result


cdef LowValue* call_native(LowFunction* f, int type, void* function, LowValue* first, LowValue* second) noexcept nogil:
    cdef (LowValue*)[2] arguments = [first, second]
    return low_call(f, type, low_address(f, function), arguments, 1 + (second != NULL))


cdef Test low_test(int relation, LowValue* left, LowValue* right) noexcept nogil:
    return Test(relation, False, left, right)


cdef Test test_against(LowFunction* f, LowValue* left, int relation, uint64_t bits) noexcept nogil:
    return Test(relation, False, left, low_constant(f, left.type, bits))


cdef int mirrored(int relation) noexcept nogil:
    return ((relation - IS_LESS) ^ 2) + IS_LESS if IS_LESS <= relation <= IS_NOT_ABOVE else relation


cdef Test negated(Test test) noexcept nogil:
    return Test(test.relation, not test.is_negated, test.left, test.right)


cdef LowInstruction* add_testing(
    LowFunction* f, int operation, LowValue* result, Test test, int input_count
) noexcept nogil:
    added = add_low(f, operation, result, input_count)
    added.inputs[0], added.inputs[1] = test.left, test.right
    added.relation, added.is_negated = test.relation, test.is_negated
    return added


cdef LowValue* low_truth(LowFunction* f, Test test) noexcept nogil:
    return add_testing(f, LOW_TEST, new_low_value(f, LOW_INT32), test, 2).result


cdef LowValue* low_select(LowFunction* f, Test test, LowValue* yes, LowValue* no) noexcept nogil:
    added = add_testing(f, LOW_SELECT, new_low_value(f, yes.type), test, 4)
    added.inputs[2], added.inputs[3] = yes, no
    return added.result


cdef void low_guard(LowFunction* f, Test test, LowExit* exit) noexcept nogil:
    add_testing(f, LOW_GUARD, NULL, test, 2).exit = exit


cdef void make_indirect(LowFunction* f, int32_t offset) noexcept nogil:
    f.block.last.storage = STORED_WORD
    f.block.last.is_indirect, f.block.last.calls_peer, f.block.last.offset = True, True, offset


cdef void link_low_block(LowFunction* f, LowBlock* successor) noexcept nogil:
    append_to(f.space, &f.block.successors, successor)
    append_to(f.space, &successor.predecessors, f.block)


cdef void low_jump(LowFunction* f, LowBlock* target) noexcept nogil:
    add_low(f, LOW_JUMP, NULL, 0)
    link_low_block(f, target)


cdef void low_branch(LowFunction* f, Test test, LowBlock* yes, LowBlock* no) noexcept nogil:
    add_testing(f, LOW_BRANCH, NULL, test, 2)
    link_low_block(f, yes)
    link_low_block(f, no)


cdef void jump_if(LowFunction* f, Test test, LowBlock* target, bint is_likely) noexcept nogil:
    following = new_low_block(f, is_likely)
    low_branch(f, test, target, following)
    start_low_block(f, following)


cdef void fall_into(LowFunction* f, LowBlock* block) noexcept nogil:
    low_jump(f, block)
    start_low_block(f, block)


cdef void low_return(LowFunction* f, LowValue* value) noexcept nogil:
    add_low(f, LOW_RETURN, NULL, 1).inputs[0] = value
