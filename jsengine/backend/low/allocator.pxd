"""Gives each value one place for all its life: a register, or a slot of the frame."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.low.ir cimport LowBlock, LowFunction, LowValue

cdef enum:
    # Registers are numbered from 0 and, for floats, from here. Slots follow them.
    FIRST_FLOAT_REGISTER = 32
    FIRST_SLOT = 64
    NO_PLACE = -1

# What a processor offers, each list in the order of preference and ending in NO_PLACE.
cdef struct RegisterFile:
    const int* integers
    const int* floats
    const int* arguments
    uint64_t kept_by_calls
    int frame_pointer

cdef struct Allocation:
    # For each register, a bit for each position at which it holds a value. An instruction reads its inputs at its
    # position, and writes its result at the next.
    (uint64_t*)[<int>FIRST_SLOT] occupancy
    uint64_t used_registers
    uint32_t slot_count

cdef uint64_t block_weight(LowBlock* block) noexcept nogil
cdef int place_of(LowValue* value) noexcept nogil
cdef void allocate_places(LowFunction* f, RegisterFile* file, Allocation* result) noexcept nogil
# For an exit handler that is given a word for each register, then `first_slot` others, and then the slots. Gives the
# registers that hold any.
cdef uint64_t place_passed_values(LowFunction* f, uint32_t first_slot) noexcept nogil
