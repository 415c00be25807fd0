"""The state of one function's translation, and the stencils that all kinds of instruction use.

Label n is the instruction at offset n. Nothing here can collect garbage, so its buffers may hold values.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.backend.patcher cimport Patcher, copy_stencil
from jsengine.base.buffer cimport Buffer
from jsengine.baseline.stencils_gen cimport JS_HOLE_A, JS_HOLE_WIDE
from jsengine.baseline.steps cimport InstructionStep
from jsengine.bytecode.instructions_gen cimport OPCODE_UNITS
from jsengine.bytecode.opcodes_gen cimport Instruction
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.objects.isolate cimport Isolate

cdef enum:
    NO_MIRROR = 1 << 16
    RECENT_CELLS = 64
    # Stencils take the offsets of registers and cells in 16 bits.
    MOST_BASELINE_WORDS = 8000

# What is certain of the accumulator.
cdef enum AccumulatorType:
    ACC_UNKNOWN
    ACC_INT
    ACC_BOOLEAN
    ACC_SPECIAL
    ACC_STRING

# Code after the function's last instruction, that runs the instruction at `offset` by its step.
cdef struct Detour:
    uint32_t label
    uint32_t offset
    bint is_miss

cdef struct Assembly:
    Patcher patcher
    Isolate* vm
    Code* code
    Buffer cells
    Buffer detours
    uint8_t* is_target
    uint16_t[<int>RECENT_CELLS] recent_cells
    uint32_t failure  # the label that returns NULL
    uint32_t construction_end  # the label that returns from a call with `new`
    # The current instruction.
    Instruction* ip
    int opcode
    uint32_t offset
    uint8_t* hints
    AccumulatorType acc_type
    uint32_t mirror  # a register that holds the same as the accumulator


cdef inline int put(Assembly* assembly, int stencil) except -1 nogil:
    return copy_stencil(&assembly.patcher, stencil)


cdef inline void set_hole(Assembly* assembly, int hole, uint64_t value) noexcept nogil:
    assembly.patcher.holes[hole] = value


cdef inline int put_with(Assembly* assembly, int stencil, int hole, uint64_t value) except -1 nogil:
    set_hole(assembly, hole, value)
    return put(assembly, stencil)


cdef inline int put_register(Assembly* assembly, int stencil, uint32_t number) except -1 nogil:
    return put_with(assembly, stencil, JS_HOLE_A, number * sizeof(Value))


cdef inline uint32_t instruction_end(Assembly* assembly) noexcept nogil:
    return assembly.offset + OPCODE_UNITS[assembly.opcode]


cdef inline void set_end_of_instruction(Assembly* assembly) noexcept nogil:
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>(assembly.code.units + instruction_end(assembly)))


cdef inline void* site_at(Assembly* assembly, uint32_t word) noexcept nogil:
    return &assembly.code.feedback.items[word]


cdef int64_t fresh_label(Assembly* assembly) except -1 nogil
# Has the stencils that follow jump to the current instruction's target.
cdef void aim_at_target(Assembly* assembly) noexcept nogil
# With the cell in hole A.
cdef int put_cell(Assembly* assembly, int stencil, void* cell) except -1 nogil
cdef int put_load_acc(Assembly* assembly, uint32_t number) except -1 nogil
cdef int put_load_left(Assembly* assembly, uint32_t number) except -1 nogil
cdef int put_load_right(Assembly* assembly, uint32_t number) except -1 nogil
cdef int put_move(Assembly* assembly, uint32_t source, uint32_t destination) except -1 nogil
# Ends an instruction whose result is in the accumulator.
cdef int put_copy(Assembly* assembly, AccumulatorType type) except -1 nogil
# Runs the current instruction by its step. A miss is what newer feedback might spare.
cdef int put_step(Assembly* assembly, bint is_miss) except -1 nogil
cdef int put_step_call(Assembly* assembly, InstructionStep step) except -1 nogil
cdef int put_result_check(Assembly* assembly) except -1 nogil
# Has the stencils that follow fail into the current instruction's step, and returns the label of that.
cdef int64_t open_detour(Assembly* assembly, bint is_miss) except -1 nogil
cdef int put_detours(Assembly* assembly) except -1 nogil
cdef void select_instruction(Assembly* assembly, uint32_t offset) noexcept nogil

# Alternatives that are tried in turn. Each fails into the next, and the last into a detour.
cdef struct Alternatives:
    int remaining
    uint32_t detour
    uint32_t following
    uint32_t end

cdef int open_alternatives(Assembly* assembly, Alternatives* alternatives, int count, bint is_miss) except -1 nogil
cdef int start_alternative(Assembly* assembly, Alternatives* alternatives) except -1 nogil
# Once the alternative is known to be the right one.
cdef void commit_to_alternative(Assembly* assembly, Alternatives* alternatives) noexcept nogil
cdef int end_alternative(Assembly* assembly, Alternatives* alternatives) except -1 nogil
