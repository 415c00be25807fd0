"""A template is a Vector: its zone, and then a TemplateField for each field of the pattern and one for the end."""

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport strchr

from jsengine.base.calendar cimport (
    DATE_DAY, DATE_FIELD_COUNT, DATE_HOUR, DATE_MILLISECOND, DATE_MINUTE, DATE_MONTH, DATE_SECOND, DATE_WEEKDAY,
    DATE_YEAR, MS_PER_SECOND, fields_from_time,
)
from jsengine.base.number_text cimport exact_power_of_ten
from jsengine.base.text cimport Text, text_equals
from jsengine.builtins.intl.date_patterns cimport DatePattern, next_field
from jsengine.builtins.intl.environment cimport zone_offset_at
from jsengine.builtins.intl.parts cimport Span, append_piece, append_short_text, push_part
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value, Vector
from jsengine.heap.intl_cells_gen cimport TimeZone
from jsengine.heap.value cimport FALSE, UNDEFINED, as_int, from_int
from jsengine.objects.array cimport new_array
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.names_gen cimport NAME_literal, NAME_type, NAME_value
from jsengine.objects.string cimport new_string, text_of
from jsengine.objects.string_builder cimport StringBuilder, finish_string, start_string
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.operations.properties cimport get_property

cdef enum:
    MOST_NAMES = 12
    MOST_DIGITS = 12

# `literal` stands before the field; it and `type` are NULL until they are learned. `names` is a Vector by the field's
# value, or NULL for a number. The last field has no symbol.
cdef struct TemplateField:
    Value symbol
    Value count
    Value literal
    Value type
    Value names


cdef inline TemplateField* fields_of(Vector* template) noexcept nogil:
    return <TemplateField*>&template.items[1]


cdef inline int name_number(TemplateField* field, const int32_t* date) noexcept nogil:
    cdef int symbol = as_int(field.symbol)
    if symbol == c'M' or symbol == c'L':
        return date[<int>DATE_MONTH]
    if symbol == c'E' or symbol == c'c':
        return date[<int>DATE_WEEKDAY]
    if symbol == c'a':
        return date[<int>DATE_HOUR] >= 12
    return date[<int>DATE_YEAR] > 0 if symbol == c'G' else 0


cdef inline int32_t field_value(int symbol, int count, const int32_t* date) noexcept nogil:
    cdef int32_t hour = date[<int>DATE_HOUR], year = max(date[<int>DATE_YEAR], 1 - date[<int>DATE_YEAR])
    if symbol == c'y':
        return year % 100 if count == 2 else year
    if symbol == c'M' or symbol == c'L':
        return date[<int>DATE_MONTH] + 1
    if symbol == c'd':
        return date[<int>DATE_DAY]
    if symbol == c'm':
        return date[<int>DATE_MINUTE]
    if symbol == c's':
        return date[<int>DATE_SECOND]
    if symbol == c'S':
        return date[<int>DATE_MILLISECOND] // <int32_t>exact_power_of_ten(3 - count)
    if symbol == c'h':
        return hour % 12 or 12
    if symbol == c'k':
        return hour or 24
    return hour % 12 if symbol == c'K' else hour


cdef inline Text write_digits(TemplateField* field, const int32_t* date, char* end) noexcept nogil:
    cdef uint32_t value = field_value(as_int(field.symbol), as_int(field.count), date)
    cdef int length = 0
    while value or length < as_int(field.count):
        length += 1
        end[-length] = c'0' + value % 10
        value //= 10
    return Text(end - length, length, False)


cdef int read_local_date(Isolate* vm, Vector* template, int64_t time, int32_t* date) except -1 nogil:
    cdef int64_t offset = zone_offset_at(vm, <TimeZone*>template.items[0], time // 1000 - (time % 1000 < 0))
    fields_from_time(time + offset * MS_PER_SECOND, date)
    return 0


cdef Value new_date_template(Isolate* vm, const DatePattern* pattern, TimeZone* zone) except NULL nogil:
    cdef Span span = Span(0, 0)
    cdef int symbol, count, field_count = 1
    while next_field(pattern, &span):
        field_count += 1
    cdef Vector* template = new_vector(vm, 1 + field_count * sizeof(TemplateField) // sizeof(Value), NULL)
    cdef TemplateField* field = fields_of(template)
    store(vm, template, &template.items[0], zone)
    span = Span(0, 0)
    while next_field(pattern, &span):
        symbol, count = pattern.units[span.start], span.end - span.start
        field.symbol, field.count = from_int(symbol), from_int(count)
        if strchr("EGa", symbol) or (strchr("MLc", symbol) and count > 2) or (strchr("zOv", symbol) and zone.is_fixed):
            store(vm, template, &field.names, new_vector(vm, MOST_NAMES, NULL))
        elif not strchr("yMLdhHkKmsS", symbol) or count > 3:
            return FALSE
        field += 1
    return <Value>template


cdef bint learn_from_date(Isolate* vm, Vector* template, int64_t time, Array* parts) except -1 nogil:
    cdef int32_t[<int>DATE_FIELD_COUNT] date
    cdef char[MOST_DIGITS] digits
    cdef TemplateField* field = fields_of(template)
    cdef Value type, value, literal = <Value>EMPTY_STRING
    cdef uint32_t index
    read_local_date(vm, template, time, date)
    for index in range(parts.count):
        type = get_property(vm, <Object*>parts.items[index], NAME_type)
        value = get_property(vm, <Object*>parts.items[index], NAME_value)
        if type == <Value>NAME_literal:
            literal = value
            continue
        if field.symbol == NULL:
            return False
        if field.names != NULL:
            store(vm, field.names, &(<Vector*>field.names).items[name_number(field, date)], value)
        elif not text_equals(write_digits(field, date, &digits[MOST_DIGITS]), text_of(<String*>value)):
            return False
        store(vm, template, &field.type, type)
        store(vm, template, &field.literal, literal)
        literal = <Value>EMPTY_STRING
        field += 1
    store(vm, template, &field.literal, literal)
    return field.symbol == NULL


cdef Value format_by_date_template(Isolate* vm, Vector* template, int64_t time, bint gives_parts) except NULL nogil:
    cdef int32_t[<int>DATE_FIELD_COUNT] date
    cdef char[MOST_DIGITS] digits
    cdef TemplateField* field = fields_of(template)
    cdef Array* parts = new_array(vm) if gives_parts else NULL
    cdef StringBuilder builder
    cdef Value name
    cdef Text text
    read_local_date(vm, template, time, date)
    start_string(&builder, vm)
    while field.literal != NULL:
        if not gives_parts:
            append_piece(&builder, field.literal)
        elif (<String*>field.literal).length:
            push_part(vm, parts, <Value>NAME_literal, field.literal)
        if field.symbol == NULL:
            return <Value>parts if gives_parts else <Value>finish_string(&builder)
        if field.names == NULL:
            text = write_digits(field, date, &digits[MOST_DIGITS])
        else:
            name = (<Vector*>field.names).items[name_number(field, date)]
            if name == NULL:
                break
            text = text_of(<String*>name)
        if gives_parts:
            push_part(vm, parts, field.type, name if field.names != NULL else <Value>new_string(vm, text))
        else:
            append_short_text(&builder, text)
        field += 1
    return UNDEFINED
