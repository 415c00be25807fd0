"""The x86-64 code of each low-level instruction that computes. RAX, RCX and two float registers are its scratch."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.backend.low.allocator cimport Allocation, FIRST_FLOAT_REGISTER, FIRST_SLOT
from jsengine.backend.low.ir cimport LowExit, LowFunction, LowInstruction, LowValue
from jsengine.backend.low.x86_encoding cimport X86Operand, X86Writer

cdef enum:
    FLOAT_SCRATCH = FIRST_FLOAT_REGISTER + 15
    OTHER_FLOAT_SCRATCH = FIRST_FLOAT_REGISTER + 14

# From the stack pointer up, a frame has the function's area, its slots, and a word for each register that is saved
# around calls.
cdef struct X86Function:
    X86Writer writer
    LowFunction* function
    Allocation allocation
    int32_t slots_start
    int32_t frame_bytes
    int32_t[<int>FIRST_SLOT] save_offsets
    uint32_t epilogue

cdef X86Operand operand_of(X86Function* x, LowValue* value) noexcept nogil
# It leaves the flags alone.
cdef void load_register(X86Function* x, int register, LowValue* value) noexcept nogil
cdef int register_of(X86Function* x, LowValue* value, int scratch) noexcept nogil
# It leaves the flags alone.
cdef void commit_result(X86Function* x, LowValue* result, int register) noexcept nogil
cdef uint32_t exit_label(X86Function* x, LowExit* exit) noexcept nogil
# Sets the flags, and gives the condition under which the instruction's test holds.
cdef int emit_test(X86Function* x, LowInstruction* instruction) noexcept nogil
cdef void emit_computation(X86Function* x, LowInstruction* instruction) noexcept nogil
