"""The order of texts for people."""

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

# The differences that count, as bits, and whether a run of digits is one number.
cdef enum CollationFlag:
    COLLATE_BASE = 1
    COLLATE_ACCENT = 2
    COLLATE_CASE = 4
    COLLATE_NUMERIC = 8

# Sets `order` to -1, 0 or 1.
cdef int collate_texts(Limits* limits, Text left, Text right, int flags, int* order) except -1 nogil
