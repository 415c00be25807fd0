"""Decoded bytecode: its instructions, its loops, and the registers that are live before each instruction.

A set of registers is an array of bits. The accumulator takes the number of SINK_REGISTER, which nothing reads.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t

from jsengine.backend.workspace cimport Workspace
from jsengine.bytecode.constants_gen cimport SINK_REGISTER
from jsengine.bytecode.format cimport Handler
from jsengine.jit.graph.rows cimport OpcodeForm

cdef enum:
    ACCUMULATOR = SINK_REGISTER
    MOST_OPERANDS = 7

# A fused opcode is taken for its first half. A jump's operand is the offset of its target.
cdef struct Decoded:
    uint32_t offset
    uint32_t end
    int opcode
    OpcodeForm* form
    int32_t[<int>MOST_OPERANDS] operands
    Decoded* handler
    uint64_t* live
    # Of a loop's header: the last Loop that goes there, and the registers that are written up to it.
    Decoded* loop_end
    uint64_t* written_in_loop

# One more instruction than `count` stands for the end.
cdef struct BytecodeMap:
    Decoded* instructions
    uint32_t count
    Decoded** at  # by offset
    size_t words  # of a set of registers
    bint has_loops
    bint makes_closures
    bint pushes_scopes

cdef void mark_reads(Decoded* instruction, uint64_t* registers) noexcept nogil
cdef void unite(BytecodeMap* map, uint64_t* registers, const uint64_t* more) noexcept nogil
cdef void add_live_in_handler(BytecodeMap* map, Decoded* instruction, uint64_t* registers) noexcept nogil
cdef uint64_t* new_register_set(Workspace* space, BytecodeMap* map) noexcept nogil
# What is needed again when a call that the instruction makes has returned or thrown.
cdef uint64_t* live_across(Workspace* space, BytecodeMap* map, Decoded* instruction) noexcept nogil
cdef BytecodeMap* map_bytecode(
    Workspace* space, uint16_t* units, uint32_t length, uint32_t registers, Handler* handlers, size_t handler_count
) noexcept nogil


cdef inline int operand_role(OpcodeForm* form, int index) noexcept nogil:
    return form.operands >> index * 8 & 0x7F
