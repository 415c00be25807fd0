"""The order of texts for people."""

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text

# Sets `order` to -1, 0 or 1.
cdef int collate_texts(Limits* limits, Text left, Text right, int* order) except -1 nogil
