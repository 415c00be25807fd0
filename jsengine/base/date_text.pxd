"""Reading and writing dates."""

from jsengine.base.calendar cimport LocalTimeCache
from jsengine.base.text cimport Text

cdef enum:
    DATE_TEXT_SIZE = 160

cdef enum DateStyle:
    DATE_STYLE_FULL  # Fri Jan 05 2024 10:00:00 GMT+0000 (Coordinated Universal Time)
    DATE_STYLE_DATE  # Fri Jan 05 2024
    DATE_STYLE_TIME  # 10:00:00 GMT+0000 (Coordinated Universal Time)
    DATE_STYLE_UTC  # Fri, 05 Jan 2024 10:00:00 GMT
    DATE_STYLE_ISO  # 2024-01-05T10:00:00.000Z

# Writes a clipped time, or "Invalid Date", into DATE_TEXT_SIZE bytes and returns the length.
cdef int format_date(LocalTimeCache* cache, double time, DateStyle style, char* out) noexcept nogil
# The clipped time that a text names, or NaN.
cdef double parse_date(LocalTimeCache* cache, Text text) noexcept nogil
