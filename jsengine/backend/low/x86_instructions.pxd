"""The x86-64 code of each low-level instruction that computes. RAX, RCX and two float registers are its scratch."""

from jsengine.backend.low.allocator cimport FIRST_FLOAT_REGISTER
from jsengine.backend.low.emitter cimport Emitter
from jsengine.backend.low.ir cimport LowInstruction


cdef extern from * nogil:
    """
    #ifdef __x86_64__
    #define JS_HAS_AVX (__builtin_cpu_supports("avx") != 0)
    #else
    #define JS_HAS_AVX 0
    #endif
    """
    bint HAS_AVX "JS_HAS_AVX"

cdef enum:
    FLOAT_SCRATCH = FIRST_FLOAT_REGISTER + 5
    OTHER_FLOAT_SCRATCH = FIRST_FLOAT_REGISTER + 4

cdef int emit_x86_test(Emitter* x, LowInstruction* instruction) noexcept nogil
cdef void emit_x86_computation(Emitter* x, LowInstruction* instruction) noexcept nogil
