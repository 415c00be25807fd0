"""Unicode's algorithms on whole texts. A result is UTF-16, and lies in the caller's buffer, which starts empty."""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.buffer cimport Buffer
from jsengine.base.text cimport Text

cdef enum NormalForm:
    FORM_COMPOSED = 1
    FORM_COMPATIBLE = 2

# Writes one or two units and returns their number.
cdef int encode_utf16(uint32_t code_point, uint16_t* units) noexcept nogil
cdef int convert_text_case(Text text, bint to_upper, Buffer* buffer, Text* result) except -1 nogil
# `form` is a union of NormalForm bits; zero is NFD.
cdef int normalize_text(Text text, int form, Buffer* buffer, Text* result) except -1 nogil
