"""Finding one text in another, in linear time."""

from libc.stdint cimport int32_t, uint16_t, uint32_t

from jsengine.base.limits cimport Limits, poll
from jsengine.base.text cimport Text

cdef enum:
    # Scanning or copying this many units counts as one unit of work.
    UNITS_PER_POLL = 16


cdef inline int poll_text(Limits* limits, size_t length) except -1 nogil:
    return poll(limits, length // UNITS_PER_POLL)


# The first position from `start` on, or the last one up to `start`; -1 if there is none.
cdef int32_t text_find(Text text, Text needle, uint32_t start) noexcept nogil
cdef int32_t text_find_last(Text text, Text needle, uint32_t start) noexcept nogil
cdef int32_t text_find_unit(Text text, uint16_t unit, uint32_t start) noexcept nogil
cdef bint text_is_ascii(Text text) noexcept nogil
