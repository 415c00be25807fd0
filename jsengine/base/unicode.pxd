"""The Unicode character database: identifiers, white space, case mappings and the properties that patterns name."""

from libc.stdint cimport uint32_t

cdef enum:
    MAX_CODE_POINT = 0x10FFFF
    # The most code points that one code point becomes when its case changes.
    MAX_CASE_EXPANSION = 3


cdef inline bint is_line_terminator(uint32_t unit) noexcept nogil:
    return unit == 0x0A or unit == 0x0D or (unit | 1) == 0x2029


cdef inline bint is_white_space(uint32_t unit) noexcept nogil:
    """The specification's WhiteSpace, which leaves out line terminators."""
    if unit < 0x1680:
        return unit in (0x09, 0x0B, 0x0C, 0x20, 0xA0)
    return 0x2000 <= unit <= 0x200A or unit in (0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF)


cdef inline bint is_space_or_line_terminator(uint32_t unit) noexcept nogil:
    return is_white_space(unit) or is_line_terminator(unit)


# IdentifierStartChar and IdentifierPartChar: `$`, `_` and the two joiners are included.
cdef bint is_id_start(uint32_t code_point) noexcept nogil
cdef bint is_id_continue(uint32_t code_point) noexcept nogil
