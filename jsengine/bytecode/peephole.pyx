"""Jump threading and instruction fusion."""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.bytecode.instructions_gen cimport OPCODE_TARGET_UNIT, OPCODE_UNITS, fused_opcode
from jsengine.bytecode.opcodes_gen cimport OP_JUMP, OP_JUMP_IF_FALSY, OP_JUMP_IF_TRUTHY, OP_LOOP, OP_RETURN

cdef enum:
    # Keeps the pass linear on long chains of jumps.
    MAX_THREADING_STEPS = 8


cdef inline bint is_truth_test(uint16_t opcode) noexcept nogil:
    return opcode == OP_JUMP_IF_TRUTHY or opcode == OP_JUMP_IF_FALSY


cdef void thread_jump(uint16_t* jump) noexcept nogil:
    """Moves the target of a forward jump past the instructions whose outcome is known when it is taken."""
    cdef uint16_t* target = jump + jump_distance(jump)
    cdef int _
    for _ in range(MAX_THREADING_STEPS):
        if target[0] == OP_JUMP or (target[0] == jump[0] and is_truth_test(jump[0])):
            target += jump_distance(target)
        elif is_truth_test(jump[0]) and is_truth_test(target[0]):
            target += OPCODE_UNITS[target[0]]
        else:
            break
    set_jump_distance(jump, target - jump)


cdef void run_peephole_pass(uint16_t* units, uint32_t length) noexcept nogil:
    cdef uint16_t* end = units + length
    cdef uint16_t* instruction = units
    cdef uint16_t* following
    cdef uint16_t* previous = units
    cdef uint16_t previous_opcode = OP_RETURN
    cdef uint16_t opcode, triple
    while instruction < end:
        opcode = instruction[0]
        following = instruction + OPCODE_UNITS[opcode]
        if OPCODE_TARGET_UNIT[opcode] != 0:
            if opcode != OP_LOOP:
                thread_jump(instruction)
        elif following < end:
            instruction[0] = fused_opcode(opcode, following[0])
        if instruction[0] != opcode:
            triple = fused_opcode(previous_opcode, instruction[0])
            if triple != previous_opcode:
                previous[0] = triple
        previous, previous_opcode, instruction = instruction, opcode, following
