"""Multiplying very long magnitudes in about n log n steps."""

from jsengine.base.digits cimport Digit, Digits
from jsengine.base.limits cimport Limits

# The digits of scratch that a product of this length takes.
cdef size_t transform_scratch(size_t product_length) noexcept nogil
# Takes rows that are not empty, and writes a.length + b.length digits.
cdef int multiply_by_transform(Limits* limits, Digit* out, Digits a, Digits b, Digit* scratch) except -1 nogil
