"""Memory for what cannot fail, such as the growth of the collector's tables.

Addresses are held back for the time when the system refuses, and scripts are stopped while they cannot be had. Some
more are always left to the rest of the process.
"""

from libc.stdint cimport int64_t

# Like realloc and calloc, but they draw on the reserve.
cdef void* vital_resize(void* block, size_t size) noexcept nogil
cdef void* vital_zeroed(size_t size) noexcept nogil
# Sees that malloc has that much for a library's call that must not fail.
cdef void make_vital_room(size_t size) noexcept nogil
# Gives a part of the reserve back to the system, for an allocation that was refused and will be tried again.
cdef void spend_reserve() noexcept nogil
# Each heap adds what its largest next step may take.
cdef void change_reserve(int64_t bytes) noexcept nogil
# Takes what is missing; false if the system refuses.
cdef bint hold_reserve() noexcept nogil

# Whether the system would give that much, and still have something for Python and the compiler.
cdef bint system_can_spare(size_t size) noexcept nogil
# For a library that ends the process if it is refused memory. If it may need that much and can have it, scripts leave
# it a wider margin until that is released.
cdef bint claim_margin(size_t size) noexcept nogil
cdef void release_margin() noexcept nogil
