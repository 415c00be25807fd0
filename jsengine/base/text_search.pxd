"""Finding one text in another, in linear time."""

from libc.stdint cimport int32_t, uint16_t, uint32_t

from jsengine.base.limits cimport Limits, poll
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text

cdef enum:
    # Scanning or copying this many units counts as one unit of work.
    UNITS_PER_POLL = 16
    POLL_STRIDE = 4096
    NOT_FOUND = -2


cdef inline int poll_text(Limits* limits, size_t length) except -1 nogil:
    return poll(limits, length // UNITS_PER_POLL)


cdef inline int poll_at(Limits* limits, size_t index) except -1 nogil:
    """For each turn of a loop that is too tight for a poll, and whose index goes by ones."""
    return poll_text(limits, POLL_STRIDE) if unlikely((index + 1) % POLL_STRIDE == 0) else 0


# The first position from `start` on, or the last one up to `start`; or else NOT_FOUND.
cdef int32_t text_find(Limits* limits, Text text, Text needle, uint32_t start) except -1 nogil
cdef int32_t text_find_last(Limits* limits, Text text, Text needle, uint32_t start) except -1 nogil
cdef int32_t text_find_unit(Limits* limits, Text text, uint16_t unit, uint32_t start) except -1 nogil
cdef bint text_is_ascii(Text text) noexcept nogil
