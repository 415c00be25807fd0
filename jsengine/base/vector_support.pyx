"""Asking the processor is slow in a virtual machine, so that waits for the first long text."""

from libc.stdint cimport int32_t

from jsengine.base.platform cimport unlikely
from jsengine.base.text_vectors cimport prepare_text_vectors


cdef extern from "vectors.h" nogil:
    bint has_avx2 "js_has_avx2"() noexcept

cdef extern from "platform.h" nogil:
    int32_t atomic_load "js_atomic_load"(int32_t* place) noexcept
    void atomic_store "js_atomic_store"(int32_t* place, int32_t value) noexcept

cdef enum:
    UNKNOWN
    ABSENT
    READY

cdef int32_t support = UNKNOWN


cdef bint has_text_vectors() noexcept nogil:
    """Threads that come here together prepare the same tables."""
    cdef int32_t known = atomic_load(&support)
    if unlikely(known == UNKNOWN):
        known = READY if has_avx2() else ABSENT
        if known == READY:
            prepare_text_vectors()
        atomic_store(&support, known)
    return known == READY
