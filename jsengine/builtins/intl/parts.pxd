"""Turning what ICU has formatted into a string, or into the array that `formatToParts` gives."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.base.text cimport Text, text_at
from jsengine.heap.core_cells_gen cimport Array, Bytes, Key, Object, String, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.string cimport text_of
from jsengine.objects.string_builder cimport StringBuilder, append_unit

# UFieldCategory.
cdef enum:
    UFIELD_CATEGORY_DATE = 1
    UFIELD_CATEGORY_NUMBER = 2
    UFIELD_CATEGORY_SPANS = 0x1000

cdef enum:
    MOST_SPANS = 4

cdef struct Span:
    int32_t start
    int32_t end

# A local. `fields` has a byte for each unit of `text`: zero, or one more than ICU's number for the field that it is in.
# `spans` are where the two ends of a range are, or the items of a list; each is empty if it is not there.
cdef struct Parts:
    String* text
    Bytes* fields
    Span[MOST_SPANS] spans

# The type of a part that is in a field.
ctypedef Value (*FieldNamer)(Isolate* vm, int field, const Parts* parts, Span span, void* detail) noexcept nogil


cdef inline int append_short_text(StringBuilder* builder, Text text) except -1 nogil:
    cdef uint32_t index
    for index in range(text.length):
        append_unit(builder, text_at(text, index))
    return 0


cdef inline int append_piece(StringBuilder* builder, Value flat) except -1 nogil:
    return append_short_text(builder, text_of(<String*>flat))


# Of a UFormattedValue. Throws if the status is a failure.
cdef String* formatted_string(Isolate* vm, void* formatted, int* status) except NULL nogil
cdef int start_parts(Isolate* vm, Parts* parts, String* text) except -1 nogil
cdef void mark_field(Parts* parts, int field, Span span) noexcept nogil
# Marks the fields of one category, and the spans, of a UFormattedValue.
cdef int mark_fields(Isolate* vm, Parts* parts, void* formatted, int category) except -1 nogil
cdef Object* push_part(Isolate* vm, Array* array, Value type, Value value) except NULL nogil
# Appends the parts of a stretch of the text. Each also gets a property `extra`, unless that is NULL: for `source`,
# which end of the range it belongs to; otherwise `value`.
cdef int push_parts(
    Isolate* vm, Array* array, Parts* parts, Span within, FieldNamer name_field, void* detail, Key extra, Value value
) except -1 nogil
# Whether a stretch of the text lies in the span of that number.
cdef bint is_in_span(const Parts* parts, int number, Span span) noexcept nogil
