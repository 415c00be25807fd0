"""What the quick back end needs of a processor, and moving values between their places.

From the stack pointer up, a frame has the function's area, its slots, and a slot for each register that is saved
around calls. Nothing that only moves a value may change the flags.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.low.allocator cimport Allocation, FIRST_SLOT, RegisterFile
from jsengine.backend.low.ir cimport LOW_FLOAT, LOW_WORD, LowExit, LowFunction, LowInstruction, LowValue, storage_shift
from jsengine.backend.low.writer cimport CodeWriter, ReferencePatcher
from jsengine.backend.workspace cimport WordList

cdef enum:
    # A processor's conditions are below this, and flipping the last bit of one negates it.
    ALWAYS = 16
    MOST_ARGUMENTS = 6
    # An exit puts the registers below the frame.
    DUMP_BYTES = FIRST_SLOT * 8

cdef struct Processor:
    RegisterFile file
    # Where `call` takes the arguments of a function of the system's convention.
    const int* system_arguments
    # No value is given these. The first is no argument's either.
    int scratch
    int other_scratch
    int float_scratch
    int result
    size_t largest_code
    void (*put_value)(CodeWriter* w, int register, uint64_t bits) noexcept nogil
    void (*put_vector)(CodeWriter* w, int register, uint32_t label) noexcept nogil
    void (*copy)(CodeWriter* w, int target, int source) noexcept nogil
    void (*swap)(CodeWriter* w, int one, int other) noexcept nogil
    void (*transfer)(CodeWriter* w, int register, int32_t offset, bint stores) noexcept nogil
    void (*frame_address)(CodeWriter* w, int register, int32_t offset) noexcept nogil
    # Any instruction that has not a field here, nor is a move.
    void (*compute)(Emitter* x, LowInstruction* instruction) noexcept nogil
    # Sets the flags, and gives the condition under which the instruction's test holds.
    int (*test)(Emitter* x, LowInstruction* instruction) noexcept nogil
    void (*jump)(CodeWriter* w, int condition, uint32_t label) noexcept nogil
    # To the label of that number, or else to the last.
    void (*jump_by_table)(Emitter* x, int register, WordList labels) noexcept nogil
    # That address, or with none, the one in `scratch`.
    void (*call)(CodeWriter* w, uint64_t address, bint is_peer, bint gives_int32) noexcept nogil
    # Calls, or jumps to, the code whose address is where `scratch` points.
    void (*go_through)(CodeWriter* w, bint returns) noexcept nogil
    # These save and restore the registers that calls keep. The first rounds the frame up.
    void (*enter)(Emitter* x, uint64_t kept) noexcept nogil
    void (*leave)(Emitter* x, uint64_t kept, int32_t bytes) noexcept nogil
    void (*go_back)(CodeWriter* w) noexcept nogil
    void (*lower_stack)(CodeWriter* w, int32_t bytes) noexcept nogil
    void (*align_loop)(CodeWriter* w) noexcept nogil
    ReferencePatcher patch

cdef struct Emitter:
    CodeWriter writer
    Processor processor
    LowFunction* function
    Allocation allocation
    int32_t slots_start
    int32_t slot_bytes
    int32_t frame_bytes
    int32_t[<int>FIRST_SLOT] save_offsets

cdef bint is_in_register(LowValue* value) noexcept nogil
cdef int32_t slot_offset(Emitter* x, LowValue* value) noexcept nogil
cdef void load_register(Emitter* x, int register, LowValue* value) noexcept nogil
cdef int register_of(Emitter* x, LowValue* value, int scratch) noexcept nogil
# Where to compute it, before `commit_result`.
cdef int register_for(Emitter* x, LowValue* result) noexcept nogil
cdef void commit_result(Emitter* x, LowValue* result, int register) noexcept nogil
cdef uint32_t exit_label(Emitter* x, LowExit* exit) noexcept nogil


cdef inline bint is_wide(LowValue* value) noexcept nogil:
    return value.type in (LOW_WORD, LOW_FLOAT)


cdef inline int index_shift(LowInstruction* access) noexcept nogil:
    return 0 if access.is_unscaled else storage_shift(access.storage)
