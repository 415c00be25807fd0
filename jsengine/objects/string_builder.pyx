"""A builder's text is in `first`, or else in `storage`, which becomes the result if little of it is wasted."""

from libc.stdint cimport uint32_t

from jsengine.base.short_copy cimport copy_piece
from jsengine.base.text cimport Text, ascii_text, lead_surrogate_of, text_copy, text_fits_latin1, trail_surrogate_of
from jsengine.heap.core_cells_gen cimport String
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.string cimport MAX_STRING_LENGTH, allocate_string, flatten, new_string, text_of


cdef void start_string(StringBuilder* builder, Isolate* vm) noexcept nogil:
    builder.vm = vm
    builder.data = builder.first
    builder.length = 0
    builder.capacity = sizeof(builder.first)
    builder.wide = False
    builder.storage = NULL


cdef inline Text built_text(StringBuilder* builder) noexcept nogil:
    return Text(builder.data, builder.length, builder.wide)


cdef int reserve_units(StringBuilder* builder, size_t extra, bint wide) except -1 nogil:
    cdef size_t needed = builder.length + extra
    if needed <= builder.capacity and wide <= builder.wide:
        return 0
    cdef size_t capacity = max(needed, min(builder.length * <size_t>2 + 64, <size_t>MAX_STRING_LENGTH))
    cdef String* storage = allocate_string(builder.vm, capacity, wide or builder.wide)
    text_copy(storage.data, storage.wide, built_text(builder))
    builder.storage = storage
    builder.data = storage.data
    builder.capacity = capacity
    builder.wide = storage.wide
    return 0


cdef int append_code_point(StringBuilder* builder, uint32_t code_point) except -1 nogil:
    if code_point <= 0xFFFF:
        return append_unit(builder, code_point)
    append_unit(builder, lead_surrogate_of(code_point))
    return append_unit(builder, trail_surrogate_of(code_point))


cdef int append_text(StringBuilder* builder, Text text) except -1 nogil:
    if text.length > builder.capacity - builder.length or text.wide > builder.wide:
        reserve_units(builder, text.length, text.wide > builder.wide and not text_fits_latin1(text))
    copy_piece(<char*>builder.data + (<size_t>builder.length << builder.wide), builder.wide, text)
    builder.length += text.length
    return 0


cdef int append_ascii(StringBuilder* builder, const char* characters) except -1 nogil:
    return append_text(builder, ascii_text(characters))


cdef int append_string(StringBuilder* builder, String* string) except -1 nogil:
    flatten(builder.vm, string)
    return append_text(builder, text_of(string))


cdef String* finish_string(StringBuilder* builder) except NULL nogil:
    if builder.storage == NULL or builder.length < builder.capacity // 2 or builder.length <= 1:
        return new_string(builder.vm, built_text(builder))
    builder.storage.length = builder.length
    return builder.storage
