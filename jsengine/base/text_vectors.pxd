"""The bulk of long conversions between text and bytes, in the processor's vectors.

Each function does as many whole blocks as it can, and stops before one that has anything unusual. Its caller does the
rest, one character at a time. None may be called unless `suits_vectors`.
"""

from libc.stdint cimport uint16_t, uint8_t

# A function moves `at` and `out` past what it has done. It reads nothing from `end` on.
cdef struct Conversion:
    const uint8_t* at
    const uint8_t* end
    uint8_t* out
    uint8_t* out_end

cdef void prepare_text_vectors() noexcept nogil

# Each gives how many of the items it has looked at, and adds to the last arguments. 16,384 items is the most for those.
cdef size_t count_ascii_bytes(const uint8_t* data, size_t length) noexcept nogil
cdef size_t count_utf8_extra_bytes(const uint16_t* data, size_t length, size_t* extra) noexcept nogil
cdef size_t count_utf8_units(const uint8_t* data, size_t length, size_t* units, uint8_t* greatest) noexcept nogil

# All the text must fit, and the caller must write the rest of it, which covers some stray bytes.
cdef void write_utf8_blocks(Conversion* conversion, bint is_wide) noexcept nogil
cdef void read_utf8_blocks(Conversion* conversion, bint is_wide) noexcept nogil

# All the letters must fit.
cdef void write_base64_blocks(Conversion* conversion, const char* alphabet) noexcept nogil
# A character is in the alphabet if the byte of `allowed` for its low four bits has the bit for its high four.
cdef void read_base64_blocks(Conversion* conversion, const uint8_t* allowed) noexcept nogil
cdef void read_hexadecimal_blocks(Conversion* conversion) noexcept nogil
