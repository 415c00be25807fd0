"""How the collector finds the pointers in a cell."""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.heap.core_cells_gen cimport Value

cdef enum Tail:
    NO_TAIL
    WHOLE_TAIL  # to the end of the cell
    COUNTED_TAIL  # as many as the 32-bit field after the header says

cdef struct PointerMap:
    uint32_t words  # bit n is set if word n is traced
    uint16_t size  # words before the tail
    uint16_t tail

ctypedef void (*SlotVisitor)(void* state, Value* slot) noexcept nogil
