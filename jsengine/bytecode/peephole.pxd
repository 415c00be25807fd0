"""The pass over a function's finished instructions. It changes no sizes, so offsets stay valid."""

from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.string cimport memcpy

from jsengine.bytecode.instructions_gen cimport OPCODE_TARGET_UNIT


cdef inline int32_t jump_distance(const uint16_t* instruction) noexcept nogil:
    cdef int32_t distance = 0
    memcpy(&distance, instruction + OPCODE_TARGET_UNIT[instruction[0]], sizeof(int32_t))
    return distance


cdef inline void set_jump_distance(uint16_t* instruction, int32_t distance) noexcept nogil:
    memcpy(instruction + OPCODE_TARGET_UNIT[instruction[0]], &distance, sizeof(int32_t))


# Threads jumps that land on jumps, and fuses the pairs of instructions that have an opcode of their own.
cdef void run_peephole_pass(uint16_t* units, uint32_t length) noexcept nogil
