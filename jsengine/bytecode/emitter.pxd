"""The instruction stream of one function, improved as it is written.

Code that nothing reaches is never written, a store folds into the instruction that made the value, and a load of what
the accumulator already holds is dropped. The `emit_` function of each opcode is generated from the opcode table.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t

from jsengine.base.buffer cimport Buffer, buffer_extend
from jsengine.base.limits cimport Limits
from jsengine.bytecode.opcodes_gen cimport Instruction
from jsengine.bytecode.positions cimport PositionWriter

cdef enum:
    NO_INSTRUCTION = -1

# A place further on. It starts zeroed; the jumps that wait for it are chained through their targets.
cdef struct Label:
    uint32_t latest_jump  # its offset plus one

cdef struct Emitter:
    Buffer code
    Buffer handlers
    PositionWriter positions
    Buffer* notes  # NULL unless a debugger wants them
    bint reachable
    int32_t last  # the offset of the latest instruction, while the next one is sure to run only after it
    uint16_t mirror  # a register that equals the accumulator, or SINK_REGISTER


cdef inline uint32_t emitted_units(Emitter* out) noexcept nogil:
    return out.code.size // sizeof(uint16_t)


cdef inline Instruction* begin_instruction(Emitter* out, uint16_t opcode, size_t units) except NULL nogil:
    out.last = emitted_units(out)
    cdef Instruction* instruction = <Instruction*>buffer_extend(&out.code, units * sizeof(uint16_t))
    instruction.opcode = opcode
    return instruction


cdef inline int32_t link_jump(Emitter* out, Label* label) noexcept nogil:
    """Adds the latest instruction to the chain of the label, and returns what its target holds meanwhile."""
    cdef uint32_t earlier = label.latest_jump
    label.latest_jump = out.last + 1
    return earlier


cdef void emitter_init(Emitter* out, Limits* limits) noexcept nogil
# Starts a function; the buffers must be empty.
cdef void emitter_restart(Emitter* out) noexcept nogil
cdef void emitter_free(Emitter* out) noexcept nogil
cdef void bind_label(Emitter* out, Label* label) noexcept nogil
# The current offset, which no later improvement will move.
cdef uint32_t pin_offset(Emitter* out) noexcept nogil
cdef uint32_t begin_loop(Emitter* out) noexcept nogil
cdef int end_loop(Emitter* out, uint32_t header) except -1 nogil
# Makes what follows the handler of that range. It is reachable if the range is not empty.
cdef int begin_handler(Emitter* out, uint32_t start, uint32_t end) except -1 nogil
cdef int load_accumulator(Emitter* out, uint16_t source) except -1 nogil
cdef int store_accumulator(Emitter* out, uint16_t destination) except -1 nogil
# Says that nothing will read the accumulator as it is now.
cdef void discard_accumulator(Emitter* out) noexcept nogil
# Leaves the accumulator as it is.
cdef int copy_register(Emitter* out, uint16_t source, uint16_t destination) except -1 nogil
# An instruction with one register operand and a `copy`, chosen at run time: an operator, mostly.
cdef int emit_operator(Emitter* out, uint16_t opcode, uint16_t operand) except -1 nogil
cdef int emit_comparing_jump(Emitter* out, uint16_t opcode, uint16_t left, bint sense, Label* target) except -1 nogil
# The next instruction, and those after it, come from this place in the source.
cdef int mark_position(Emitter* out, uint32_t position) except -1 nogil
# Likewise, and an error in that instruction is blamed on the source text from `start` to `end`.
cdef int mark_culprit(Emitter* out, uint32_t position, uint32_t start, uint32_t end) except -1 nogil
