"""A URL is its serialization and the offsets of its parts, so nothing of ada's outlives a call.

The ada-url package has the library. It is called directly, since going through Python costs ten times the parsing.
"""

from libc.stdint cimport uint32_t, uint8_t
from libc.string cimport memcmp, memcpy

from jsengine.base.number_text cimport NOT_A_DIGIT, digit_value
from jsengine.base.platform cimport atomic_load_pointer, atomic_store_pointer
from jsengine.base.text cimport Text
from jsengine.base.text_search cimport POLL_STRIDE, UNITS_PER_POLL, poll_at, poll_text, text_is_ascii
from jsengine.base.utf8 cimport utf8_length, write_utf8
from jsengine.builtins.define cimport define_method
from jsengine.builtins.web.bytes cimport get_string, string_from_utf8
from jsengine.heap.core_cells_gen cimport Array, KIND_ARRAY, KIND_TYPED_ARRAY, Object, String, TypedArray, Value
from jsengine.heap.heap cimport ensure_room
from jsengine.heap.value cimport HOLE, NULL_VALUE, UNDEFINED, as_int, has_kind, is_int
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.string cimport allocate_string, substring, text_of
from jsengine.objects.string_builder cimport StringBuilder, append_unit, finish_string, start_string
from jsengine.runtime.behaviours.typed_array cimport typed_array_byte_length, typed_array_data
from jsengine.runtime.errors cimport throw_type_error

cdef enum:
    # The members of ada_url_components.
    OFFSET_COUNT = 8
    # What the library may take for each byte of its input: escapes triple it, and it grows its buffers by doubling.
    ADA_BYTES_PER_BYTE = 8

cdef Ada ada_functions
cdef void* linked_ada = NULL


cdef void link_ada(const Ada* functions) noexcept nogil:
    if atomic_load_pointer(&linked_ada) == NULL:
        memcpy(&ada_functions, functions, sizeof(Ada))
        atomic_store_pointer(&linked_ada, &ada_functions)


cdef String* utf8_string(Isolate* vm, Value text) except NULL nogil:
    """The text's UTF-8, as a Latin-1 string."""
    cdef String* source = get_string(vm, text)
    cdef size_t length = utf8_length(&vm.heap.limits, text_of(source)), read
    if length == source.length and not source.wide:
        return source
    cdef String* result = allocate_string(vm, length, False)
    write_utf8(&vm.heap.limits, text_of(source), <uint8_t*>result.data, length, &read)
    return result


cdef Value finish_url(Isolate* vm, void* url, Text source, Value text, Value offsets) except NULL nogil:
    """Its serialization, which is `text` if that is the same, or null. Frees the URL."""
    cdef AdaText href
    cdef String* result
    try:
        if not ada_functions.is_valid(url):
            return NULL_VALUE
        if has_kind(offsets, KIND_TYPED_ARRAY) and typed_array_byte_length(<TypedArray*>offsets) == 4 * OFFSET_COUNT:
            memcpy(typed_array_data(<TypedArray*>offsets), ada_functions.get_components(url), 4 * OFFSET_COUNT)
        href = ada_functions.get_href(url)
        if href.length == source.length and memcmp(href.data, source.data, href.length) == 0:
            return text
        result = allocate_string(vm, href.length, False)
        memcpy(<void*>result.data, href.data, href.length)
        return <Value>result
    finally:
        ada_functions.free(url)


cdef int prepare_for_ada(Isolate* vm, size_t length) except -1 nogil:
    ensure_room(&vm.heap, length * ADA_BYTES_PER_BYTE)
    return poll_isolate(vm, 1 + length // UNITS_PER_POLL)


cdef Value parse_url(Isolate* vm, Arguments* args) except NULL nogil:
    """(text, base, offsets): the serialization, or null. The base may be undefined."""
    if atomic_load_pointer(&linked_ada) == NULL:
        return UNDEFINED
    cdef Text text = text_of(utf8_string(vm, argument(args, 0)))
    cdef Text base = Text(NULL, 0, False)
    cdef void* url
    if argument(args, 1) != UNDEFINED:
        base = text_of(utf8_string(vm, args.values[1]))
    prepare_for_ada(vm, <size_t>text.length + base.length)
    if base.data == NULL:
        url = ada_functions.parse(<const char*>text.data, text.length)
    else:
        url = ada_functions.parse_with_base(<const char*>text.data, text.length, <const char*>base.data, base.length)
    return finish_url(vm, url, text, args.values[0], argument(args, 2))


cdef Value set_url_part(Isolate* vm, Arguments* args) except NULL nogil:
    """(href, part, value, offsets): the new serialization. A setter ignores what it cannot use."""
    if atomic_load_pointer(&linked_ada) == NULL:
        return UNDEFINED
    cdef Text href = text_of(utf8_string(vm, argument(args, 0)))
    cdef Text value = text_of(utf8_string(vm, argument(args, 2)))
    if not is_int(args.values[1]) or not 0 <= as_int(args.values[1]) < URL_SETTER_COUNT:
        throw_type_error(vm, "%v is no part of a URL", args.values[1])
    prepare_for_ada(vm, <size_t>href.length + value.length)
    cdef void* url = ada_functions.parse(<const char*>href.data, href.length)
    ada_functions.setters[as_int(args.values[1])](url, <const char*>value.data, value.length)
    return finish_url(vm, url, href, args.values[0], argument(args, 3))


# https://url.spec.whatwg.org/#application/x-www-form-urlencoded

cdef String* percent_decode(Isolate* vm, const uint8_t* at, const uint8_t* end, bint is_form) except NULL nogil:
    """The bytes, as a Latin-1 string."""
    cdef String* scratch = allocate_string(vm, end - at, False)
    cdef uint8_t* out = <uint8_t*>scratch.data
    cdef uint32_t count = 0
    while at < end:
        if at[0] == c'%' and end - at >= 3 and (digit_value(at[1]) | digit_value(at[2])) < 16:
            out[count] = digit_value(at[1]) << 4 | digit_value(at[2])
            at += 3
        else:
            out[count] = c' ' if is_form and at[0] == c'+' else at[0]
            at += 1
        poll_at(&vm.heap.limits, count)
        count += 1
    return substring(vm, scratch, 0, count)


cdef Value form_text(Isolate* vm, String* source, uint32_t start, uint32_t end, bint is_plain) except NULL nogil:
    if is_plain:
        return <Value>substring(vm, source, start, end)
    cdef const uint8_t* data = <const uint8_t*>source.data
    cdef String* decoded = percent_decode(vm, data + start, data + end, True)
    if text_is_ascii(text_of(decoded)):
        return <Value>decoded
    return <Value>string_from_utf8(vm, <const uint8_t*>decoded.data, decoded.length)


cdef inline uint32_t end_of_form_text(String* source, uint32_t index, uint8_t stop, bint* is_plain) noexcept nogil:
    cdef const uint8_t* data = <const uint8_t*>source.data
    is_plain[0] = True
    while index < source.length and data[index] != c'&' and data[index] != stop:
        is_plain[0] &= data[index] != c'%' and data[index] != c'+' and data[index] < 0x80
        index += 1
    return index


cdef Value parse_query(Isolate* vm, Arguments* args) except NULL nogil:
    """(text): an array of names and values by turns."""
    cdef String* source = utf8_string(vm, argument(args, 0))
    cdef const uint8_t* data = <const uint8_t*>source.data
    cdef Array* items = new_array(vm)
    cdef uint32_t start = 0, end
    cdef bint is_plain
    while start < source.length:
        end = start
        if data[start] != c'&':
            end = end_of_form_text(source, start, c'=', &is_plain)
            array_push(vm, items, form_text(vm, source, start, end, is_plain))
            start = end + (end < source.length and data[end] == c'=')
            end = end_of_form_text(source, start, c'&', &is_plain)
            array_push(vm, items, form_text(vm, source, start, end, is_plain))
        start = end + 1
        poll_isolate(vm, 1)
    poll_text(&vm.heap.limits, source.length)
    return <Value>items


cdef Value decode_percents(Isolate* vm, Arguments* args) except NULL nogil:
    """(text): the bytes, as a Latin-1 string."""
    cdef String* source = utf8_string(vm, argument(args, 0))
    return <Value>percent_decode(vm, <const uint8_t*>source.data, <const uint8_t*>source.data + source.length, False)


cdef inline bint is_safe_in_form(uint8_t byte) noexcept nogil:
    return digit_value(byte) != NOT_A_DIGIT or byte in (c'*', c'-', c'.', c'_')


cdef int append_form_text(StringBuilder* builder, Value text) except -1 nogil:
    cdef String* source = utf8_string(builder.vm, text)
    cdef const char* digits = "0123456789ABCDEF"
    cdef uint32_t index
    cdef uint8_t byte
    for index in range(source.length):
        byte = (<const uint8_t*>source.data)[index]
        if is_safe_in_form(byte) or byte == c' ':
            append_unit(builder, c'+' if byte == c' ' else byte)
        else:
            append_unit(builder, c'%')
            append_unit(builder, digits[byte >> 4])
            append_unit(builder, digits[byte & 0xF])
        poll_at(&builder.vm.heap.limits, index)
    return poll_isolate(builder.vm, 1 + source.length % POLL_STRIDE // UNITS_PER_POLL)


cdef Value serialize_query(Isolate* vm, Arguments* args) except NULL nogil:
    """(items): what `parse_query` reads."""
    if not has_kind(argument(args, 0), KIND_ARRAY):
        throw_type_error(vm, "%v is not a list of names and values", argument(args, 0))
    cdef Array* items = <Array*>args.values[0]
    cdef StringBuilder builder
    cdef uint32_t index
    start_string(&builder, vm)
    for index in range(items.count):
        if index:
            append_unit(&builder, c'=' if index % 2 else c'&')
        append_form_text(&builder, UNDEFINED if items.items[index] == HOLE else items.items[index])
    return <Value>finish_string(&builder)


cdef void define_url_functions(Isolate* vm, Object* holder) noexcept nogil:
    define_method(vm, holder, "parseUrl", parse_url, 3)
    define_method(vm, holder, "setUrlPart", set_url_part, 4)
    define_method(vm, holder, "parseQuery", parse_query, 1)
    define_method(vm, holder, "serializeQuery", serialize_query, 1)
    define_method(vm, holder, "decodePercents", decode_percents, 1)
