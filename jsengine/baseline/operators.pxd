"""Translates operators and conditional jumps."""

from jsengine.baseline.assembly cimport Assembly

cdef int translate_binary(Assembly* assembly) except -1 nogil
cdef int translate_unary(Assembly* assembly) except -1 nogil
# As a value or as a jump.
cdef int translate_comparison(Assembly* assembly) except -1 nogil
cdef int translate_type_test(Assembly* assembly) except -1 nogil
# Not, and the jumps that look only at the accumulator.
cdef int translate_truth_test(Assembly* assembly) except -1 nogil
