# jsengine: cflags -O3
"""No function here converts an argument, so no script runs that could detach a buffer whose bytes are being read.

A view is any typed array, DataView or buffer, counted in bytes. Offsets are clamped to it; one that is no number means
its start or its end. Where the web and Node's Buffer differ, the numbered encodings behave as Buffer's do.
"""

from libc.stdint cimport INT32_MAX, INT64_MAX, int32_t, int64_t, uint16_t, uint32_t, uint8_t
from libc.string cimport memcmp, memcpy, memmove

from jsengine.base.platform cimport likely
from jsengine.base.text cimport Text, text_at
from jsengine.base.text_search cimport UNITS_PER_POLL, poll_at, poll_text, text_find, text_find_last
from jsengine.base.utf8 cimport (
    MALFORMED_UTF8, REPLACEMENT_CHARACTER, Utf8Measure, ascii_prefix_length, is_utf8, measure_utf8, read_utf8,
    take_utf8, unfinished_utf8_length, utf8_length, write_utf8,
)
from jsengine.builtins.define cimport define_method
from jsengine.heap.core_cells_gen cimport (
    ArrayBuffer, KIND_ARRAY_BUFFER, KIND_DATA_VIEW, KIND_TYPED_ARRAY, Object, String, TypedArray, Value,
)
from jsengine.heap.value cimport (
    NULL_VALUE, TRUE, UNDEFINED, as_double, as_int, from_bool, from_int, from_int64, has_kind, is_int, is_number,
    is_object, is_string,
)
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.intrinsics_gen cimport UINT8_ARRAY_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, poll_isolate
from jsengine.objects.names_gen cimport NAME_read, NAME_written
from jsengine.objects.object cimport add_property, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.string cimport allocate_string, flatten, new_string, substring, text_of
from jsengine.objects.string_builder cimport StringBuilder, append_code_point, finish_string, start_string
from jsengine.runtime.behaviours.typed_array cimport (
    OUT_OF_BOUNDS, measure_typed_array, new_buffer_view, new_typed_array, typed_array_byte_length, typed_array_data,
)
from jsengine.runtime.data.array_buffer cimport (
    array_buffer_length, is_any_array_buffer, new_array_buffer, require_attached, resize_array_buffer,
)
from jsengine.runtime.data.byte_codecs cimport (
    Decoder, LAST_CHUNK_LOOSE, STANDARD_ALPHABET, URL_ALPHABET, base64_string, decode_base64, decode_base64_leniently,
    decode_hexadecimal_pairs, hexadecimal_string,
)
from jsengine.runtime.data.typed_elements cimport ELEMENT_UINT8
from jsengine.runtime.errors cimport throw_range_error, throw_type_error

cdef enum ByteEncoding:
    AS_UTF8
    AS_LATIN1
    AS_ASCII
    AS_UTF16
    AS_BASE64
    AS_BASE64_URL
    AS_HEXADECIMAL

cdef enum:
    # From this lead byte on, UTF-8 is beyond Latin-1.
    FIRST_WIDE_LEAD = 0xC4

cdef struct Bytes:
    uint8_t* data
    size_t length


# Arguments

cdef inline int get_bytes(Isolate* vm, Value view, Bytes* found) except -1 nogil:
    if has_kind(view, KIND_TYPED_ARRAY) or has_kind(view, KIND_DATA_VIEW):
        found[0] = Bytes(typed_array_data(<TypedArray*>view), typed_array_byte_length(<TypedArray*>view))
    elif is_any_array_buffer(view):
        found[0] = Bytes((<ArrayBuffer*>view).data, array_buffer_length(<ArrayBuffer*>view))
    else:
        throw_type_error(vm, "Expected an ArrayBuffer or a view of one, not %v", view)
    if found.length == 0:
        # A detached buffer has no address, which memcpy and its like may not be given.
        found.data = <uint8_t*>""
    return 0


cdef inline size_t clamp_offset(Value offset, size_t length, size_t default) noexcept nogil:
    if likely(is_int(offset)):
        return min(<size_t>max(as_int(offset), 0), length)
    if not is_number(offset):
        return default
    return length if as_double(offset) >= length else <size_t>as_double(offset) if as_double(offset) > 0 else 0


cdef inline int get_range(Isolate* vm, Value view, Value start, Value end, Bytes* found) except -1 nogil:
    get_bytes(vm, view, found)
    cdef size_t last = clamp_offset(end, found.length, found.length)
    cdef size_t first = clamp_offset(start, last, 0)
    found[0] = Bytes(found.data + first, last - first)
    return 0


cdef String* get_string(Isolate* vm, Value text) except NULL nogil:
    if not is_string(text):
        throw_type_error(vm, "%v is not a string", text)
    return flatten(vm, <String*>text)


cdef inline int encoding_of(Value number) noexcept nogil:
    return as_int(number) if is_int(number) and 0 <= as_int(number) <= AS_HEXADECIMAL else <int>AS_UTF8


cdef inline Object* prototype_or_default(Isolate* vm, Value prototype) noexcept nogil:
    return <Object*>prototype if is_object(prototype) else intrinsic(vm, UINT8_ARRAY_PROTOTYPE)


cdef int move_bytes(Isolate* vm, void* target, const void* source, size_t length) except -1 nogil:
    memmove(target, source, length)
    return poll_text(&vm.heap.limits, length)


# From text

cdef int64_t encoded_length(Isolate* vm, Text text, int encoding) except -1 nogil:
    cdef size_t length = text.length
    if encoding == AS_UTF8:
        return utf8_length(&vm.heap.limits, text)
    if encoding == AS_BASE64 or encoding == AS_BASE64_URL:
        while length and text.length - length < 2 and text_at(text, length - 1) == c'=':
            length -= 1
        return length * 3 // 4
    return 2 * length if encoding == AS_UTF16 else length // 2 if encoding == AS_HEXADECIMAL else length


cdef size_t write_low_bytes(Text text, Bytes out) noexcept nogil:
    cdef size_t count = min(<size_t>text.length, out.length), index
    if not text.wide:
        memcpy(out.data, text.data, count)
        return count
    for index in range(count):
        out.data[index] = <uint8_t>(<const uint16_t*>text.data)[index]
    return count


cdef size_t write_utf16(Text text, Bytes out) noexcept nogil:
    cdef size_t count = min(<size_t>text.length, out.length // 2), index
    if text.wide:
        memcpy(out.data, text.data, 2 * count)
        return 2 * count
    for index in range(count):
        out.data[2 * index], out.data[2 * index + 1] = (<const uint8_t*>text.data)[index], 0
    return 2 * count


cdef inline Decoder decoder_into(Isolate* vm, Text text, Bytes out) noexcept nogil:
    return Decoder(vm, text, STANDARD_ALPHABET, LAST_CHUNK_LOOSE, out.data, out.length, 0, 0)


cdef int64_t write_encoded(Isolate* vm, Text text, int encoding, Bytes out) except -1 nogil:
    cdef size_t read
    if encoding == AS_UTF8:
        return write_utf8(&vm.heap.limits, text, out.data, out.length, &read)
    cdef Decoder decoder = decoder_into(vm, text, out)
    if encoding == AS_HEXADECIMAL:
        decode_hexadecimal_pairs(&decoder)
    elif encoding == AS_BASE64 or encoding == AS_BASE64_URL:
        decode_base64_leniently(&decoder)
    else:
        decoder.written = write_utf16(text, out) if encoding == AS_UTF16 else write_low_bytes(text, out)
    poll_text(&vm.heap.limits, decoder.written)
    return decoder.written


cdef Value byte_length(Isolate* vm, Arguments* args) except NULL nogil:
    """(text, encoding)"""
    return from_int64(encoded_length(vm, text_of(get_string(vm, argument(args, 0))), encoding_of(argument(args, 1))))


cdef Value encode_text(Isolate* vm, Arguments* args) except NULL nogil:
    """(text, encoding, prototype): a new Uint8Array."""
    cdef Text text = text_of(get_string(vm, argument(args, 0)))
    cdef int encoding = encoding_of(argument(args, 1))
    cdef Object* prototype = prototype_or_default(vm, argument(args, 2))
    cdef size_t room = encoded_length(vm, text, encoding), written = room
    cdef ArrayBuffer* buffer = new_array_buffer(vm, room)
    if encoding == AS_UTF8 and room == text.length and not text.wide:
        move_bytes(vm, buffer.data, text.data, room)
    else:
        written = write_encoded(vm, text, encoding, Bytes(buffer.data, room))
        resize_array_buffer(vm, buffer, written)
        buffer.max_byte_length = written
    return <Value>new_buffer_view(vm, KIND_TYPED_ARRAY, prototype, ELEMENT_UINT8, buffer, 0, written)


cdef Value write_text(Isolate* vm, Arguments* args) except NULL nogil:
    """(view, text, start, end, encoding): how many bytes it wrote."""
    cdef Bytes out
    cdef Text text = text_of(get_string(vm, argument(args, 1)))
    get_range(vm, args.values[0], argument(args, 2), argument(args, 3), &out)
    return from_int64(write_encoded(vm, text, encoding_of(argument(args, 4)), out))


cdef Value encode_into(Isolate* vm, Arguments* args) except NULL nogil:
    # https://encoding.spec.whatwg.org/#dom-textencoder-encodeinto
    cdef Bytes out
    cdef size_t read
    cdef Text text = text_of(get_string(vm, argument(args, 0)))
    cdef Value target = argument(args, 1)
    if not has_kind(target, KIND_TYPED_ARRAY) or (<TypedArray*>target).element_type != ELEMENT_UINT8:
        throw_type_error(vm, "encodeInto writes into a Uint8Array, not into %v", target)
    get_bytes(vm, target, &out)
    cdef size_t written = write_utf8(&vm.heap.limits, text, out.data, out.length, &read)
    cdef Object* result = new_plain_object(vm)
    add_property(vm, result, NAME_read, from_int64(read), DEFAULT_ATTRIBUTES)
    add_property(vm, result, NAME_written, from_int64(written), DEFAULT_ATTRIBUTES)
    return <Value>result


# To text

cdef Value well_formed_utf8_string(Isolate* vm, Bytes source) except NULL nogil:
    """Null if the bytes are malformed."""
    cdef Utf8Measure measure
    measure_utf8(&vm.heap.limits, source.data, source.length, &measure)
    if measure.greatest_byte < 0x80:
        return <Value>latin1_string(vm, source)
    cdef String* result = allocate_string(vm, measure.units, measure.greatest_byte >= FIRST_WIDE_LEAD)
    return <Value>result if read_utf8(&vm.heap.limits, source.data, source.length, text_of(result)) else NULL_VALUE


cdef String* string_from_utf8(Isolate* vm, const uint8_t* data, size_t length) except NULL nogil:
    cdef Value result = well_formed_utf8_string(vm, Bytes(<uint8_t*>data, length))
    cdef const uint8_t* end = data + length
    cdef StringBuilder builder
    cdef uint32_t point
    if result != NULL_VALUE:
        return <String*>result
    start_string(&builder, vm)
    while data < end:
        point = take_utf8(&data, end)
        append_code_point(&builder, point if point < MALFORMED_UTF8 else <uint32_t>REPLACEMENT_CHARACTER)
        poll_isolate(vm, 1)
    return finish_string(&builder)


cdef String* latin1_string(Isolate* vm, Bytes source) except NULL nogil:
    if source.length <= 1:
        return new_string(vm, Text(source.data, source.length, False))
    cdef String* result = allocate_string(vm, source.length, False)
    move_bytes(vm, <void*>result.data, source.data, source.length)
    return result


cdef String* ascii_string(Isolate* vm, Bytes source) except NULL nogil:
    cdef String* result = allocate_string(vm, source.length, False)
    cdef uint8_t* out = <uint8_t*>result.data
    cdef size_t index
    for index in range(source.length):
        out[index] = source.data[index] & 0x7F
    poll_text(&vm.heap.limits, source.length)
    return result


cdef String* utf16_string(Isolate* vm, Bytes source, bint is_big_endian) except NULL nogil:
    cdef String* result = allocate_string(vm, source.length // 2, True)
    cdef uint16_t* out = <uint16_t*>result.data
    cdef size_t index
    move_bytes(vm, out, source.data, 2 * <size_t>result.length)
    if is_big_endian:
        for index in range(result.length):
            out[index] = out[index] << 8 | out[index] >> 8
    return result


cdef Value read_text(Isolate* vm, Arguments* args) except NULL nogil:
    """(view, start, end, encoding)"""
    cdef Bytes source
    cdef int encoding = encoding_of(argument(args, 3))
    get_range(vm, argument(args, 0), argument(args, 1), argument(args, 2), &source)
    if source.length == 0:
        return <Value>EMPTY_STRING
    if encoding == AS_UTF8:
        return <Value>string_from_utf8(vm, source.data, source.length)
    if encoding == AS_LATIN1:
        return <Value>latin1_string(vm, source)
    if encoding == AS_ASCII:
        return <Value>ascii_string(vm, source)
    if encoding == AS_UTF16:
        return <Value>utf16_string(vm, source, False)
    if encoding == AS_HEXADECIMAL:
        return <Value>hexadecimal_string(vm, source.data, source.length)
    cdef bint is_for_urls = encoding == AS_BASE64_URL
    return <Value>base64_string(
        vm, source.data, source.length, URL_ALPHABET if is_for_urls else STANDARD_ALPHABET, is_for_urls
    )


cdef Value decode_utf8(Isolate* vm, Arguments* args) except NULL nogil:
    """(view, dropsMark, isFatal): null if the bytes are malformed and that is fatal."""
    cdef Bytes source
    get_bytes(vm, argument(args, 0), &source)
    if argument(args, 1) == TRUE and source.length >= 3 and memcmp(source.data, b"\xef\xbb\xbf", 3) == 0:
        source = Bytes(source.data + 3, source.length - 3)
    if argument(args, 2) != TRUE:
        return <Value>string_from_utf8(vm, source.data, source.length)
    return well_formed_utf8_string(vm, source)


cdef Value decode_utf16(Isolate* vm, Arguments* args) except NULL nogil:
    """(view, isBigEndian): the units as they are."""
    cdef Bytes source
    get_bytes(vm, argument(args, 0), &source)
    return <Value>utf16_string(vm, source, argument(args, 1) == TRUE)


cdef Value decode_by_table(Isolate* vm, Arguments* args) except NULL nogil:
    """(view, table): the string has a character for each of the 256 bytes, and leaves ASCII as it is."""
    cdef Bytes source
    cdef Text table = text_of(get_string(vm, argument(args, 1)))
    cdef size_t index
    get_bytes(vm, args.values[0], &source)
    if table.length != 256 or ascii_prefix_length(source.data, source.length) == source.length:
        return <Value>latin1_string(vm, source)
    cdef String* result = allocate_string(vm, source.length, True)
    for index in range(source.length):
        (<uint16_t*>result.data)[index] = text_at(table, source.data[index])
        poll_at(&vm.heap.limits, index)
    return <Value>result


cdef Value unfinished_utf8(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Bytes source
    get_bytes(vm, argument(args, 0), &source)
    return from_int64(unfinished_utf8_length(source.data, source.length))


cdef Value latin1_to_base64(Isolate* vm, Arguments* args) except NULL nogil:
    """(text): null if it has other characters."""
    cdef String* source = get_string(vm, argument(args, 0))
    if source.wide:
        source = new_string(vm, text_of(source))
    if source.wide:
        return NULL_VALUE
    return <Value>base64_string(vm, <const uint8_t*>source.data, source.length, STANDARD_ALPHABET, False)


cdef Value base64_to_latin1(Isolate* vm, Arguments* args) except NULL nogil:
    # https://infra.spec.whatwg.org/#forgiving-base64-decode
    cdef Text text = text_of(get_string(vm, argument(args, 0)))
    # One byte to spare, so that the decoder reads to the end of the text.
    cdef String* result = allocate_string(vm, 1 + <size_t>text.length * 3 // 4, False)
    cdef Decoder decoder = decoder_into(vm, text, Bytes(<uint8_t*>result.data, result.length))
    poll_text(&vm.heap.limits, text.length)
    decode_base64(&decoder)
    return <Value>substring(vm, result, 0, decoder.written)


# Bytes alone

cdef Value check_utf8(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Bytes source
    get_bytes(vm, argument(args, 0), &source)
    return from_bool(is_utf8(&vm.heap.limits, source.data, source.length))


cdef Value check_ascii(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Bytes source
    get_bytes(vm, argument(args, 0), &source)
    poll_text(&vm.heap.limits, source.length)
    return from_bool(ascii_prefix_length(source.data, source.length) == source.length)


cdef Value index_of_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    """(view, needle, start, backwards)"""
    cdef Bytes source, needle
    cdef bint backwards = argument(args, 3) == TRUE
    get_bytes(vm, argument(args, 0), &source)
    get_bytes(vm, argument(args, 1), &needle)
    if needle.length > source.length:
        return from_int(-1)
    if source.length > INT32_MAX:
        throw_range_error(vm, "Cannot search in more than 2 GiB at once")
    cdef Text text = Text(source.data, source.length, False), sought = Text(needle.data, needle.length, False)
    cdef size_t start = clamp_offset(argument(args, 2), source.length, source.length if backwards else 0)
    cdef int32_t found
    if backwards and needle.length:
        found = text_find_last(&vm.heap.limits, text, sought, start)
    else:
        found = text_find(&vm.heap.limits, text, sought, start)
    poll_text(&vm.heap.limits, found - start if found >= <int32_t>start else source.length // UNITS_PER_POLL)
    return from_int(max(found, -1))


cdef Value compare_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    """(left, start, end, right, start, end)"""
    cdef Bytes left, right
    get_range(vm, argument(args, 0), argument(args, 1), argument(args, 2), &left)
    get_range(vm, argument(args, 3), argument(args, 4), argument(args, 5), &right)
    cdef size_t common = min(left.length, right.length)
    cdef int order = memcmp(left.data, right.data, common)
    poll_text(&vm.heap.limits, common)
    if order == 0:
        return from_int((left.length > right.length) - (left.length < right.length))
    return from_int(1 if order > 0 else -1)


cdef Value copy_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    """(source, start, end, target, targetStart): how many it copied."""
    cdef Bytes source, target
    get_range(vm, argument(args, 0), argument(args, 1), argument(args, 2), &source)
    get_range(vm, argument(args, 3), argument(args, 4), UNDEFINED, &target)
    move_bytes(vm, target.data, source.data, min(source.length, target.length))
    return from_int64(min(source.length, target.length))


cdef Value new_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    """(prototype, buffer, byteOffset, length): a Uint8Array, for which no constructor runs."""
    if not is_any_array_buffer(argument(args, 1)):
        throw_type_error(vm, "%v is not an ArrayBuffer", argument(args, 1))
    cdef ArrayBuffer* buffer = <ArrayBuffer*>args.values[1]
    require_attached(vm, buffer)
    cdef size_t size = array_buffer_length(buffer)
    cdef size_t offset = clamp_offset(argument(args, 2), size + 1, 0)
    cdef size_t length = clamp_offset(argument(args, 3), size + 1, size - min(offset, size))
    if offset + length > size:
        throw_range_error(vm, "The range is outside the bounds of the buffer")
    cdef Object* prototype = prototype_or_default(vm, args.values[0])
    return <Value>new_buffer_view(vm, KIND_TYPED_ARRAY, prototype, ELEMENT_UINT8, buffer, offset, length)


cdef Value zeroed_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    """(prototype, length): likewise, over a buffer of its own."""
    cdef size_t length = clamp_offset(argument(args, 1), INT64_MAX, 0)
    cdef Object* prototype = prototype_or_default(vm, argument(args, 0))
    cdef ArrayBuffer* buffer = new_array_buffer(vm, length)
    return <Value>new_buffer_view(vm, KIND_TYPED_ARRAY, prototype, ELEMENT_UINT8, buffer, 0, length)


cdef Value view_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    """(source): a Uint8Array of a buffer's or view's bytes, which is empty if they are gone; null for anything else."""
    cdef Value source = argument(args, 0)
    cdef bint is_buffer = is_any_array_buffer(source)
    cdef Bytes found
    if not (is_buffer or has_kind(source, KIND_TYPED_ARRAY) or has_kind(source, KIND_DATA_VIEW)):
        return NULL_VALUE
    get_bytes(vm, source, &found)
    if found.length == 0:
        return <Value>new_typed_array(vm, ELEMENT_UINT8, 0, NULL)
    cdef ArrayBuffer* buffer = <ArrayBuffer*>source if is_buffer else (<TypedArray*>source).buffer
    cdef Object* prototype = intrinsic(vm, UINT8_ARRAY_PROTOTYPE)
    return <Value>new_buffer_view(
        vm, KIND_TYPED_ARRAY, prototype, ELEMENT_UINT8, buffer, found.data - buffer.data, found.length
    )


cdef Value view_length(Isolate* vm, Arguments* args) except NULL nogil:
    """(view): undefined if it follows its buffer's length, and null if it is out of bounds."""
    cdef TypedArray* view = <TypedArray*>argument(args, 0)
    if not has_kind(<Value>view, KIND_TYPED_ARRAY) and not has_kind(<Value>view, KIND_DATA_VIEW):
        return NULL_VALUE
    cdef int64_t length = measure_typed_array(view)
    return NULL_VALUE if length == OUT_OF_BOUNDS else UNDEFINED if view.tracks_length else from_int64(length)


cdef Value pin_buffer(Isolate* vm, Arguments* args) except NULL nogil:
    """(buffer): it can never be detached from now on."""
    if has_kind(argument(args, 0), KIND_ARRAY_BUFFER):
        (<ArrayBuffer*>args.values[0]).views |= PINNED_VIEW
    return argument(args, 0)


cdef Value is_pinned(Isolate* vm, Arguments* args) except NULL nogil:
    return from_bool(has_kind(argument(args, 0), KIND_ARRAY_BUFFER) and (<ArrayBuffer*>args.values[0]).views != 0)


cdef void define_byte_functions(Isolate* vm, Object* holder) noexcept nogil:
    define_method(vm, holder, "byteLength", byte_length, 2)
    define_method(vm, holder, "encodeText", encode_text, 2)
    define_method(vm, holder, "writeText", write_text, 5)
    define_method(vm, holder, "encodeInto", encode_into, 2)
    define_method(vm, holder, "readText", read_text, 4)
    define_method(vm, holder, "decodeUtf8", decode_utf8, 3)
    define_method(vm, holder, "decodeUtf16", decode_utf16, 2)
    define_method(vm, holder, "decodeByTable", decode_by_table, 2)
    define_method(vm, holder, "unfinishedUtf8", unfinished_utf8, 1)
    define_method(vm, holder, "latin1ToBase64", latin1_to_base64, 1)
    define_method(vm, holder, "base64ToLatin1", base64_to_latin1, 1)
    define_method(vm, holder, "isUtf8", check_utf8, 1)
    define_method(vm, holder, "isAscii", check_ascii, 1)
    define_method(vm, holder, "indexOfBytes", index_of_bytes, 4)
    define_method(vm, holder, "compareBytes", compare_bytes, 6)
    define_method(vm, holder, "copyBytes", copy_bytes, 5)
    define_method(vm, holder, "newBytes", new_bytes, 4)
    define_method(vm, holder, "zeroedBytes", zeroed_bytes, 2)
    define_method(vm, holder, "bytesOf", view_bytes, 1)
    define_method(vm, holder, "viewLength", view_length, 1)
    define_method(vm, holder, "pinBuffer", pin_buffer, 1)
    define_method(vm, holder, "isPinned", is_pinned, 1)
