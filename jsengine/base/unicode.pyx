"""The characters of identifiers."""

from libc.stdint cimport uint32_t

from jsengine.base.unicode_data cimport code_points_contain, unicode_set
from jsengine.base.unicode_tables_gen cimport UNICODE_ID_CONTINUE, UNICODE_ID_START


cdef bint is_id_start(uint32_t code_point) noexcept nogil:
    if code_point < 0x80:
        return c'a' <= (code_point | 0x20) <= c'z' or code_point in (c'$', c'_')
    return code_points_contain(unicode_set(UNICODE_ID_START), code_point)


cdef bint is_id_continue(uint32_t code_point) noexcept nogil:
    if code_point < 0x80:
        return is_id_start(code_point) or c'0' <= code_point <= c'9'
    return code_points_contain(unicode_set(UNICODE_ID_CONTINUE), code_point)
