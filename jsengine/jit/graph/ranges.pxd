"""Bounds on an int32, as far as the few operations that made it tell."""

from libc.stdint cimport int64_t

from jsengine.jit.graph.nodes cimport Node

cdef struct Range:
    int64_t low
    int64_t high

cdef bint is_sum(int op) noexcept nogil
cdef bint is_difference(int op) noexcept nogil
cdef bint is_product(int op) noexcept nogil
cdef bint fits_int32(Range bounds) noexcept nogil
# Of a sum, difference or product before it is wrapped or checked.
cdef Range exact_range(Node* node) noexcept nogil
cdef Range range_of(Node* node) noexcept nogil
# What an operation becomes when only the low 32 bits of its result are used, or itself.
cdef int without_check(int op) noexcept nogil
# Even without its check: only the sign of zero has stopped mattering.
cdef bint needs_whole_inputs(int op) noexcept nogil
