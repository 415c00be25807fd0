"""Reading and writing dates."""

from jsengine.base.text cimport Text
from jsengine.base.zones cimport LocalZone

cdef enum:
    DATE_TEXT_SIZE = 64

cdef enum DateStyle:
    DATE_STYLE_FULL  # Fri Jan 05 2024 10:00:00 GMT+0000
    DATE_STYLE_DATE  # Fri Jan 05 2024
    DATE_STYLE_TIME  # 10:00:00 GMT+0000
    DATE_STYLE_UTC  # Fri, 05 Jan 2024 10:00:00 GMT
    DATE_STYLE_ISO  # 2024-01-05T10:00:00.000Z

# Writes a clipped time, or "Invalid Date", into DATE_TEXT_SIZE bytes and returns the length.
cdef int format_date(LocalZone zone, double time, DateStyle style, char* out) noexcept nogil
# The time that a text names, or NaN. It is not clipped yet, and `is_local` is set unless it is in UTC.
cdef double parse_date(Text text, bint* is_local) noexcept nogil
