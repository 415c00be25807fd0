"""The flags of a regular expression, as bits."""

from jsengine.base.text cimport Text

# In the order of RegExp.prototype.flags.
cdef enum:
    REGEXP_HAS_INDICES = 1
    REGEXP_GLOBAL = 2
    REGEXP_IGNORE_CASE = 4
    REGEXP_MULTILINE = 8
    REGEXP_DOT_ALL = 16
    REGEXP_UNICODE = 32
    REGEXP_UNICODE_SETS = 64
    REGEXP_STICKY = 128
    REGEXP_EITHER_UNICODE = REGEXP_UNICODE | REGEXP_UNICODE_SETS
    REGEXP_FLAG_COUNT = 8

# The bits, or -1 if a letter is unknown, repeated or at odds with another.
cdef int parse_regexp_flags(Text letters) noexcept nogil
# Writes up to REGEXP_FLAG_COUNT letters and returns their number.
cdef int format_regexp_flags(int flags, char* letters) noexcept nogil
