# cython: infer_types=True
"""An instruction that has been taken into a later one is left as a husk, with no result, until its block is done."""

from libc.stdint cimport uint32_t
from libc.string cimport memmove, memset

from jsengine.backend.low.ir cimport (
    EXHAUSTS, IS_AT_MOST, IS_EQUAL, IS_LESS, IS_UNEQUAL, LOW_AND, LOW_LOAD, LOW_MOVE, LOW_STORE, LOW_SUBTRACT, LOW_WORD,
    LowBlock, LowFunction, LowInstruction, LowValue, SHARES_BITS, SHARES_NO_BITS, STORED_INT32, STORED_UINT8,
    STORED_WORD, is_float, is_shift, is_test, mirrored,
)
from jsengine.backend.low.shortcuts cimport count_uses

cdef enum:
    WINDOW = 4

# The instructions just before a test, the nearest first. Those that are lacking are NULL.
cdef struct Window:
    (LowInstruction*)[<int>WINDOW] earlier
    uint32_t* uses


cdef inline bint is_operation(LowInstruction* instruction, int operation) noexcept nogil:
    return instruction != NULL and instruction.operation == operation


cdef inline bint is_zero(LowValue* value) noexcept nogil:
    return value.is_constant and value.bits == 0


cdef inline bint has_uses(Window* window, LowValue* value, uint32_t count) noexcept nogil:
    return window.uses[value.number] == count


cdef inline void take_in(LowInstruction* instruction) noexcept nogil:
    instruction.operation, instruction.result = LOW_MOVE, NULL


cdef inline bint is_husk(LowInstruction* instruction) noexcept nogil:
    return instruction.operation == LOW_MOVE and instruction.result == NULL


cdef void fuse_mask(Window* window, LowInstruction* test) noexcept nogil:
    mask = window.earlier[0]
    if not is_operation(mask, LOW_AND) or mask.result != test.inputs[0] or not has_uses(window, mask.result, 1):
        return
    if test.relation <= IS_UNEQUAL and is_zero(test.inputs[1]):
        test.relation = SHARES_NO_BITS if test.relation == IS_EQUAL else SHARES_BITS
        test.inputs[0], test.inputs[1] = mask.inputs[0], mask.inputs[1]
        take_in(mask)


cdef void fuse_count(Window* window, LowInstruction* shift) noexcept nogil:
    """Both processors take a count modulo the width."""
    mask = window.earlier[0]
    if not is_operation(mask, LOW_AND) or mask.result != shift.inputs[1] or not has_uses(window, mask.result, 1):
        return
    if mask.inputs[1].is_constant and mask.inputs[1].bits == (63 if shift.result.type == LOW_WORD else 31):
        if not mask.inputs[0].is_constant:
            shift.inputs[1] = mask.inputs[0]
            take_in(mask)


cdef bint is_plain_load(Window* window, LowInstruction* load) noexcept nogil:
    if not is_operation(load, LOW_LOAD) or load.inputs[0] == NULL or load.inputs[1] != NULL or load.is_volatile:
        return False
    return has_uses(window, load.result, 1) and (load.storage == STORED_WORD) == (load.result.type == LOW_WORD)


cdef void read_in_place(LowInstruction* test, LowValue* other, LowInstruction* load) noexcept nogil:
    test.inputs[0], test.inputs[1] = other, load.inputs[0]
    test.is_indirect, test.offset, test.storage = True, load.offset, load.storage
    take_in(load)


cdef bint fuse_countdown(Window* window, LowInstruction* test) noexcept nogil:
    store, change, load = window.earlier[0], window.earlier[1], window.earlier[2]
    if not (is_operation(store, LOW_STORE) and is_operation(change, LOW_SUBTRACT) and is_plain_load(window, load)):
        return False
    if test.relation != IS_LESS or not is_zero(test.inputs[1]) or not has_uses(window, change.result, 2):
        return False
    if not (test.inputs[0] == store.inputs[2] == change.result and change.inputs[0] == load.result):
        return False
    if store.inputs[0] != load.inputs[0] or store.inputs[1] != NULL or store.offset != load.offset:
        return False
    if not (store.storage == load.storage == STORED_INT32 and change.inputs[1].is_constant):
        return False
    test.relation = EXHAUSTS
    read_in_place(test, change.inputs[1], load)
    take_in(change)
    take_in(store)
    return True


cdef void fuse_subtraction(Window* window, LowInstruction* test) noexcept nogil:
    change = window.earlier[0]
    if is_operation(change, LOW_SUBTRACT) and change.cannot_overflow and change.result == test.inputs[0]:
        test.follows_subtraction = test.relation == IS_LESS and is_zero(test.inputs[1])


cdef bint can_test_in_place(LowInstruction* test, LowValue* other, int storage) noexcept nogil:
    if storage in (STORED_INT32, STORED_WORD):
        return True
    cdef bint is_signed = IS_LESS <= test.relation <= IS_AT_MOST
    return storage == STORED_UINT8 and other.is_constant and other.bits <= 0xFF and not is_signed


cdef void fuse_load(Window* window, LowInstruction* test) noexcept nogil:
    """It may be put off past other loads, unless one of them overwrites its address."""
    for index in range(<int>WINDOW):
        load = window.earlier[index]
        if load == NULL or not (load.operation == LOW_LOAD or is_husk(load)):
            return
        if load.result not in (test.inputs[0], test.inputs[1]) or not is_plain_load(window, load):
            continue
        for later in window.earlier[:index]:
            if later.result == load.inputs[0]:
                return
        other = test.inputs[0] if load.result == test.inputs[1] else test.inputs[1]
        if can_test_in_place(test, other, load.storage):
            test.relation = test.relation if other == test.inputs[0] else mirrored(test.relation)
            read_in_place(test, other, load)
            return


cdef void drop_husks(LowBlock* block) noexcept nogil:
    link = &block.first
    while link[0] != NULL:
        if is_husk(link[0]):
            link[0] = link[0].next
        else:
            link = &link[0].next


cdef void fuse_tests(LowFunction* f, bint has_memory_operands) noexcept nogil:
    cdef Window window
    window.uses = count_uses(f)
    for block in f.blocks.items[:f.blocks.count]:
        memset(window.earlier, 0, sizeof(window.earlier))
        instruction = block.first
        while instruction != NULL:
            if is_test(instruction) and not instruction.is_indirect and not is_float(instruction.inputs[0]):
                fuse_mask(&window, instruction)
                if has_memory_operands and not fuse_countdown(&window, instruction):
                    fuse_subtraction(&window, instruction)
                    fuse_load(&window, instruction)
            elif is_shift(instruction):
                fuse_count(&window, instruction)
            memmove(&window.earlier[1], &window.earlier[0], (WINDOW - 1) * sizeof(LowInstruction*))
            window.earlier[0], instruction = instruction, instruction.next
        drop_husks(block)
