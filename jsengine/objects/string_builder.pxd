"""Builds a string piece by piece. A builder is a local, and needs no cleaning up: it grows on the heap."""

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport String
from jsengine.objects.isolate cimport Isolate

cdef struct StringBuilder:
    Isolate* vm
    void* data
    uint32_t length
    uint32_t capacity  # in code units
    bint wide
    String* storage
    uint16_t[128] first


cdef inline int append_unit(StringBuilder* builder, uint16_t unit) except -1 nogil:
    if unlikely(builder.length == builder.capacity or (unit > 0xFF and not builder.wide)):
        reserve_units(builder, 1, unit > 0xFF)
    if builder.wide:
        (<uint16_t*>builder.data)[builder.length] = unit
    else:
        (<uint8_t*>builder.data)[builder.length] = <uint8_t>unit
    builder.length += 1
    return 0


cdef void start_string(StringBuilder* builder, Isolate* vm) noexcept nogil
# Makes room for `extra` more units at `data`, and widens the builder if `wide`.
cdef int reserve_units(StringBuilder* builder, size_t extra, bint wide) except -1 nogil
cdef int append_code_point(StringBuilder* builder, uint32_t code_point) except -1 nogil
cdef int append_text(StringBuilder* builder, Text text) except -1 nogil
cdef int append_ascii(StringBuilder* builder, const char* characters) except -1 nogil
cdef int append_string(StringBuilder* builder, String* string) except -1 nogil
# The result is flat.
cdef String* finish_string(StringBuilder* builder) except NULL nogil
