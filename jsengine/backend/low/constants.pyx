# cython: infer_types=True
"""One that gets a slot is read from there, which costs no more than reading it from the pool."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memset

from jsengine.backend.low.allocator cimport block_weight
from jsengine.backend.low.ir cimport (
    LOW_ADD, LOW_AND, LOW_OR, LOW_PARAMETER, LOW_SUBTRACT, LOW_WORD, LOW_XOR, LowBlock, LowFunction, LowInstruction,
    LowValue, is_test, low_copy,
)
from jsengine.backend.workspace cimport take_zeroed

cdef enum:
    MOST_HELD = 3
    # As of two uses in a loop.
    LEAST_WEIGHT = 1024


cdef int operands_to_hold(LowInstruction* instruction) noexcept nogil:
    if instruction.operation in (LOW_ADD, LOW_SUBTRACT, LOW_AND, LOW_OR, LOW_XOR) or is_test(instruction):
        return 2
    return 0


cdef uint64_t* weigh_long_constants(LowFunction* f) noexcept nogil:
    weights = <uint64_t*>take_zeroed(f.space, f.values.count * sizeof(uint64_t))
    for block in f.blocks.items[:f.blocks.count]:
        instruction = block.first if block.loop_depth and not block.is_cold else NULL
        while instruction != NULL:
            for value in instruction.inputs[:operands_to_hold(instruction)]:
                if value.is_constant and value.type == LOW_WORD and <int64_t>value.bits != <int32_t>value.bits:
                    weights[value.number] += block_weight(block)
            instruction = instruction.next
    return weights


cdef LowValue* copy_at_entry(LowFunction* f, LowValue* constant) noexcept nogil:
    cdef LowBlock apart
    memset(&apart, 0, sizeof(apart))
    f.block, link = &apart, &f.blocks.items[0].first
    copy = low_copy(f, constant)
    while link[0].operation == LOW_PARAMETER:
        link = &link[0].next
    apart.first.next, link[0], f.block = link[0], apart.first, NULL
    return copy


cdef void hold_constants(LowFunction* f) noexcept nogil:
    cdef uint32_t count = f.values.count, best
    weights, copies = weigh_long_constants(f), <LowValue**>take_zeroed(f.space, count * sizeof(LowValue*))
    for _ in range(<int>MOST_HELD):
        best = 0
        for number in range(count):
            best = number if weights[number] > weights[best] else best
        if weights[best] < LEAST_WEIGHT:
            break
        copies[best], weights[best] = copy_at_entry(f, f.values.items[best]), 0
    for block in f.blocks.items[:f.blocks.count if f.values.count > count else 0]:
        instruction = block.first if block.loop_depth and not block.is_cold else NULL
        while instruction != NULL:
            for index in range(operands_to_hold(instruction)):
                if copies[instruction.inputs[index].number] != NULL:
                    instruction.inputs[index] = copies[instruction.inputs[index].number]
            instruction = instruction.next
