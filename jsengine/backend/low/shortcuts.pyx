# cython: infer_types=True
"""A value may be assigned in several places, so there is no phi to make or to repair."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.low.ir cimport (
    IS_ABOVE, IS_BELOW, IS_EQUAL, IS_NOT_ABOVE, IS_NOT_BELOW, IS_UNEQUAL, LOW_BRANCH, LOW_JUMP, LOW_MOVE, LOW_TEST,
    LowBlock, LowFunction, LowInstruction, LowState, LowValue, SHARES_BITS, SHARES_NO_BITS, is_float, link_low_block,
    start_low_block,
)
from jsengine.backend.workspace cimport position_in, remove_at, take_copy, take_zeroed


cdef uint32_t* count_uses(LowFunction* f) noexcept nogil:
    uses = <uint32_t*>take_zeroed(f.space, f.values.count * sizeof(uint32_t))
    for state in (<LowState**>f.states.items)[:f.states.count]:
        for value in state.values.items[:state.values.count if state.is_used else 0]:
            uses[value.number] += 1
    for block in f.blocks.items[:f.blocks.count]:
        instruction = block.first
        while instruction != NULL:
            for value in instruction.inputs[:instruction.input_count]:
                if value != NULL:
                    uses[value.number] += 1
            instruction = instruction.next
    return uses


cdef LowInstruction* last_assignment(LowBlock* block, LowValue* value) noexcept nogil:
    cdef LowInstruction* found = NULL
    instruction = block.first
    while instruction != NULL:
        found = instruction if instruction.result == value else found
        instruction = instruction.next
    return found


cdef void unlist(LowBlock* block, LowInstruction* unwanted) noexcept nogil:
    link = &block.first
    while link[0] != unwanted:
        link = &link[0].next
    link[0] = unwanted.next


cdef void cut_jump(LowBlock* block) noexcept nogil:
    predecessors = &block.successors.items[0].predecessors
    remove_at(predecessors, position_in(predecessors, block))
    block.successors.count = 0


cdef inline bint is_plain_branch(LowBlock* block) noexcept nogil:
    """It does nothing but compare an integer with a constant."""
    end = block.last
    if block.first != end or end.operation != LOW_BRANCH or block.is_loop_header:
        return False
    return end.inputs[1].is_constant and not is_float(end.inputs[0]) and not end.is_indirect


cdef int outcome(LowInstruction* branch, uint64_t bits) noexcept nogil:
    """The number of the successor that it takes for that value, or -1 if that is not worked out."""
    cdef bint holds
    relation, other = branch.relation, branch.inputs[1].bits
    if relation in (IS_EQUAL, IS_UNEQUAL):
        holds = (bits == other) == (relation == IS_EQUAL)
    elif relation in (IS_BELOW, IS_NOT_BELOW):
        holds = (bits < other) == (relation == IS_BELOW)
    elif relation in (IS_ABOVE, IS_NOT_ABOVE):
        holds = (bits > other) == (relation == IS_ABOVE)
    elif relation in (SHARES_BITS, SHARES_NO_BITS):
        holds = (bits & other != 0) == (relation == SHARES_BITS)
    else:
        return -1
    return holds == branch.is_negated


cdef bint is_passed_over(LowInstruction* instruction, LowValue* value) noexcept nogil:
    """Whether the rest of the block only moves other values."""
    while instruction.operation == LOW_MOVE and instruction.result != value and instruction.inputs[0] != value:
        instruction = instruction.next
    return instruction.operation == LOW_JUMP


cdef void pass_over_merge(LowFunction* f, uint32_t* uses) noexcept nogil:
    """The merge of an inner choice may do no more than hand its value to an outer one."""
    merge = f.block.successors.items[0]
    while merge.first.operation == LOW_MOVE and merge.first.next.operation == LOW_JUMP and not merge.is_loop_header:
        inner = merge.first.inputs[0]
        move = last_assignment(f.block, inner)
        if merge.successors.items[0].is_loop_header or uses[inner.number] != 1:
            return
        if move == NULL or move.operation != LOW_MOVE or not is_passed_over(move.next, merge.first.result):
            return
        move.result = merge.first.result
        move.result.assignments += 1
        cut_jump(f.block)
        merge = merge.successors.items[0]
        link_low_block(f, merge)


cdef bint follow_constant(LowFunction* f, LowValue* value, LowValue* constant) noexcept nogil:
    target = f.block.successors.items[0]
    while is_plain_branch(target) and target.last.inputs[0] == value and outcome(target.last, constant.bits) >= 0:
        target = target.successors.items[outcome(target.last, constant.bits)]
    if target == f.block.successors.items[0]:
        return False
    cut_jump(f.block)
    link_low_block(f, target)
    return True


cdef bint branch_directly(LowFunction* f, uint32_t* uses, LowInstruction* test) noexcept nogil:
    block, merge = f.block, f.block.successors.items[0]
    if_true, if_false = outcome(merge.last, 1), outcome(merge.last, 0)
    if if_true == if_false or test.is_indirect:
        return False
    for operand in test.inputs[:2]:
        if operand.assignments > 1 and last_assignment(block, operand) != NULL:
            return False
    end = block.last
    end.operation, end.input_count = LOW_BRANCH, 2
    end.inputs = <LowValue**>take_copy(f.space, test.inputs, 2 * sizeof(LowValue*), 2 * sizeof(LowValue*))
    end.relation, end.is_negated = test.relation, test.is_negated
    cut_jump(block)
    link_low_block(f, merge.successors.items[if_true])
    link_low_block(f, merge.successors.items[if_false])
    for operand in test.inputs[:2]:
        uses[operand.number] += 1
    return True


cdef void shorten_jump(LowFunction* f, uint32_t* uses) noexcept nogil:
    cdef bint is_shortened
    block, merge = f.block, f.block.successors.items[0]
    value = merge.last.inputs[0]
    move = last_assignment(block, value)
    if move == NULL or move.operation != LOW_MOVE:
        return
    source = move.inputs[0]
    test = last_assignment(block, source) if source.assignments == 1 else NULL
    if source.is_constant:
        is_shortened = follow_constant(f, value, source)
    else:
        is_shortened = test != NULL and test.operation == LOW_TEST and branch_directly(f, uses, test)
    if is_shortened and uses[value.number] == 1:
        unlist(block, move)
        if test != NULL and uses[source.number] == 1:
            unlist(block, test)


cdef void drop_unreached_blocks(LowFunction* f) noexcept nogil:
    blocks = f.blocks
    f.blocks.count = 0
    for block in blocks.items[:blocks.count]:
        if block.number == 0 or block.predecessors.count:
            start_low_block(f, block)
            continue
        for successor in block.successors.items[:block.successors.count]:
            remove_at(&successor.predecessors, position_in(&successor.predecessors, block))


cdef void take_shortcuts(LowFunction* f) noexcept nogil:
    uses = count_uses(f)
    for block in f.blocks.items[:f.blocks.count]:
        if block.last.operation == LOW_JUMP:
            f.block = block
            pass_over_merge(f, uses)
            if is_plain_branch(block.successors.items[0]):
                shorten_jump(f, uses)
    drop_unreached_blocks(f)
