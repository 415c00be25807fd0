"""ICU's fields nest, as a separator does in an integer. Parts do not, so each unit belongs to its innermost field."""

from libc.stdint cimport int32_t, uint16_t
from libc.string cimport memset

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    ucfpos_close, ucfpos_getCategory, ucfpos_getField, ucfpos_getIndexes, ucfpos_open, ufmtval_getString,
    ufmtval_nextPosition,
)
from jsengine.base.text cimport Text
from jsengine.builtins.intl.environment cimport PART_SHAPE, check_icu, keep_in_realm, recalled_in_realm
from jsengine.heap.core_cells_gen cimport Array, Key, Object, Shape, String, Value
from jsengine.objects.array cimport array_push
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.names_gen cimport (
    NAME_endRange, NAME_literal, NAME_shared, NAME_source, NAME_startRange, NAME_type, NAME_value,
)
from jsengine.objects.object cimport add_property, new_object_from_values
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport shape_with
from jsengine.objects.string cimport new_string, substring
from jsengine.objects.vector cimport new_bytes


cdef String* formatted_string(Isolate* vm, void* formatted, int* status) except NULL nogil:
    cdef int32_t length = 0
    cdef const uint16_t* units = ufmtval_getString(formatted, &length, status) if status[0] <= U_ZERO_ERROR else NULL
    check_icu(vm, status[0])
    return new_string(vm, Text(units, length, True))


cdef int start_parts(Isolate* vm, Parts* parts, String* text) except -1 nogil:
    memset(parts, 0, sizeof(Parts))
    parts.text = text
    parts.fields = new_bytes(vm, text.length)
    memset(parts.fields.data, 0, text.length)
    return 0


cdef void mark_field(Parts* parts, int field, Span span) noexcept nogil:
    cdef int32_t index
    for index in range(span.start, span.end):
        # Only an integer, which is a number's field 0, has others inside it.
        if field != 0 or parts.fields.data[index] == 0:
            parts.fields.data[index] = field + 1


cdef int mark_fields(Isolate* vm, Parts* parts, void* formatted, int category) except -1 nogil:
    cdef int status = U_ZERO_ERROR, found, field
    cdef Span span
    cdef void* position = ucfpos_open(&status)
    while status <= U_ZERO_ERROR and ufmtval_nextPosition(formatted, position, &status):
        found, field = ucfpos_getCategory(position, &status), ucfpos_getField(position, &status)
        ucfpos_getIndexes(position, &span.start, &span.end, &status)
        if found == category:
            mark_field(parts, field, span)
        elif found >= UFIELD_CATEGORY_SPANS and field < MOST_SPANS:
            parts.spans[field] = span
    ucfpos_close(position)
    return check_icu(vm, status)


cdef Shape* part_shape(Isolate* vm) noexcept nogil:
    cdef Shape* shape = <Shape*>recalled_in_realm(vm, PART_SHAPE)
    if shape != NULL:
        return shape
    shape = shape_with(vm, vm.realm.object_shape, NAME_type, DEFAULT_ATTRIBUTES)
    return <Shape*>keep_in_realm(vm, PART_SHAPE, shape_with(vm, shape, NAME_value, DEFAULT_ATTRIBUTES))


cdef Object* push_part(Isolate* vm, Array* array, Value type, Value value) except NULL nogil:
    cdef Value[2] values = [type, value]
    cdef Object* part = new_object_from_values(vm, part_shape(vm), values)
    array_push(vm, array, <Value>part)
    poll_isolate(vm, 4)
    return part


cdef bint is_in_span(const Parts* parts, int number, Span span) noexcept nogil:
    return parts.spans[number].start <= span.start and span.end <= parts.spans[number].end


cdef Key source_of(Parts* parts, Span span) noexcept nogil:
    if is_in_span(parts, 0, span):
        return NAME_startRange
    return NAME_endRange if is_in_span(parts, 1, span) else NAME_shared


cdef int push_parts(
    Isolate* vm, Array* array, Parts* parts, Span within, FieldNamer name_field, void* detail, Key extra, Value value
) except -1 nogil:
    cdef Span span = Span(within.start, within.start)
    cdef int field
    cdef Object* part
    cdef Value type
    while span.end < within.end:
        span.start, field = span.end, parts.fields.data[span.end]
        while span.end < within.end and parts.fields.data[span.end] == field:
            span.end += 1
        type = name_field(vm, field - 1, parts, span, detail) if field else <Value>NAME_literal
        part = push_part(vm, array, type, <Value>substring(vm, parts.text, span.start, span.end))
        if extra != NULL:
            value = <Value>source_of(parts, span) if extra == NAME_source else value
            add_property(vm, part, extra, value, DEFAULT_ATTRIBUTES)
    return 0
