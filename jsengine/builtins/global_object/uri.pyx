"""https://tc39.es/ecma262/#sec-uri-handling-functions, and Annex B's escape and unescape."""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t

from jsengine.base.number_text cimport digit_value
from jsengine.base.text cimport Text, is_lead_surrogate, is_trail_surrogate, text_at, text_code_point_at
from jsengine.base.text_search cimport poll_text
from jsengine.base.unicode cimport MAX_CODE_POINT
from jsengine.builtins.define cimport define_intrinsic_function, variant_of
from jsengine.builtins.text.string_support cimport append_part, find_part, string_argument
from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.objects.intrinsics_gen cimport (
    DECODE_URI, DECODE_URI_COMPONENT, ENCODE_URI, ENCODE_URI_COMPONENT, GLOBAL_ESCAPE, GLOBAL_UNESCAPE,
    URI_ERROR_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, poll_isolate
from jsengine.objects.string cimport text_of, unit_string
from jsengine.objects.string_builder cimport (
    StringBuilder, append_code_point, append_text, append_unit, finish_string, start_string,
)
from jsengine.runtime.errors cimport throw_error

# The classes of ASCII characters. A function's variant is the class that it leaves as it is.
cdef enum:
    UNRESERVED = 1
    URI_DELIMITER = 2
    KEPT_IN_URI = UNRESERVED | URI_DELIMITER
    KEPT_BY_ESCAPE = 4

cdef enum:
    ESCAPE_LENGTH = 3
    LONGEST_ESCAPE = 4 * ESCAPE_LENGTH
    CONTINUATION_BITS = 6
    # Output is gathered in a local array first, which needs no checks for each unit.
    BATCH_UNITS = 512

cdef const char* HEXADECIMAL_DIGITS = "0123456789ABCDEF"
# The least code point whose UTF-8 has that many continuation bytes.
cdef uint32_t[4] UTF8_MINIMUM = [0, 0x80, 0x800, 0x10000]
cdef uint8_t[128] CLASSES


cdef void add_class(const char* characters, uint8_t classes) noexcept nogil:
    while characters[0]:
        CLASSES[<uint8_t>characters[0]] |= classes
        characters += 1


add_class("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.*", UNRESERVED | KEPT_BY_ESCAPE)
add_class("!~'()", UNRESERVED)
add_class(";/?:@&=+$,#", URI_DELIMITER)
add_class("@+/", KEPT_BY_ESCAPE)


cdef inline bint is_in_class(uint32_t unit, int classes) noexcept nogil:
    return unit < 0x80 and CLASSES[unit] & classes


cdef Value throw_malformed(Isolate* vm) except NULL nogil:
    return throw_error(vm, URI_ERROR_PROTOTYPE, "URI malformed", NULL, NULL)


cdef inline char* write_hexadecimal(char* out, uint8_t byte) noexcept nogil:
    out[0], out[1] = HEXADECIMAL_DIGITS[byte >> 4], HEXADECIMAL_DIGITS[byte & 0xF]
    return out + 2


cdef inline char* write_escaped_byte(char* out, uint8_t byte) noexcept nogil:
    out[0] = c'%'
    return write_hexadecimal(out + 1, byte)


cdef inline char* write_escaped_utf8(char* out, uint32_t code_point) noexcept nogil:
    cdef int remaining = (code_point >= UTF8_MINIMUM[1]) + (code_point >= UTF8_MINIMUM[2]) + (code_point > 0xFFFF)
    cdef uint32_t length_marker = 0xFF80 >> remaining if remaining else 0
    out = write_escaped_byte(out, length_marker | code_point >> remaining * CONTINUATION_BITS)
    while remaining:
        remaining -= 1
        out = write_escaped_byte(out, 0x80 | (code_point >> remaining * CONTINUATION_BITS & 0x3F))
    return out


cdef inline char* write_legacy_escape(char* out, uint16_t unit) noexcept nogil:
    if unit <= 0xFF:
        return write_escaped_byte(out, unit)
    out[0], out[1] = c'%', c'u'
    return write_hexadecimal(write_hexadecimal(out + 2, unit >> 8), unit & 0xFF)


cdef Value encode_percent(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-encode and https://tc39.es/ecma262/#sec-escape-string
    cdef String* string = string_argument(vm, args, 0)
    cdef Text text = text_of(string)
    cdef int kept = variant_of(args)
    cdef uint32_t index = 0
    cdef uint32_t character
    cdef char[BATCH_UNITS + LONGEST_ESCAPE] batch
    cdef char* out
    cdef StringBuilder builder
    start_string(&builder, vm)
    while index < text.length:
        out = batch
        while index < text.length and out < &batch[<int>BATCH_UNITS]:
            character = text_at(text, index)
            if is_in_class(character, kept):
                out[0] = character
                out += 1
            elif kept == KEPT_BY_ESCAPE:
                out = write_legacy_escape(out, character)
            else:
                if is_lead_surrogate(character):
                    character = text_code_point_at(text, index)
                if is_lead_surrogate(character) or is_trail_surrogate(character):
                    return throw_malformed(vm)
                out = write_escaped_utf8(out, character)
            index += 1 + (character > 0xFFFF)
        poll_text(&vm.heap.limits, out - &batch[0])
        append_text(&builder, Text(&batch[0], out - &batch[0], False))
    return <Value>(string if builder.length == text.length else finish_string(&builder))


cdef inline int hexadecimal_at(Text text, uint32_t start, uint32_t length) noexcept nogil:
    """-1 unless there are that many digits."""
    cdef int number = 0
    cdef uint32_t index, digit
    if start + length > text.length:
        return -1
    for index in range(length):
        digit = digit_value(text_at(text, start + index))
        if digit >= 16:
            return -1
        number = number * 16 + digit
    return number


cdef inline int read_escaped_byte(Text text, uint32_t* index) noexcept nogil:
    if index[0] >= text.length or text_at(text, index[0]) != c'%':
        return -1
    index[0] += ESCAPE_LENGTH
    return hexadecimal_at(text, index[0] - 2, 2)


cdef inline int read_escaped_utf8(Text text, uint32_t* index) noexcept nogil:
    """The code point, or -1 if it is malformed."""
    cdef int byte = read_escaped_byte(text, index)
    if byte < 0x80:
        return byte
    if not 0xC0 <= byte < 0xF8:
        return -1
    cdef int continuations = 1 + (byte >= 0xE0) + (byte >= 0xF0)
    cdef uint32_t code_point = byte & 0x3F >> continuations
    cdef int _
    for _ in range(continuations):
        byte = read_escaped_byte(text, index)
        if not 0x80 <= byte < 0xC0:
            return -1
        code_point = code_point << CONTINUATION_BITS | (byte & 0x3F)
    if not UTF8_MINIMUM[continuations] <= code_point <= MAX_CODE_POINT or 0xD800 <= code_point <= 0xDFFF:
        return -1
    return code_point


cdef int read_legacy_escape(Text text, uint32_t* index) noexcept nogil:
    # https://tc39.es/ecma262/#sec-unescape-string
    cdef bint is_long = index[0] + 1 < text.length and text_at(text, index[0] + 1) == c'u'
    cdef uint32_t digits = 4 if is_long else 2
    cdef int unit = hexadecimal_at(text, index[0] + 1 + is_long, digits)
    index[0] += 1 if unit < 0 else 1 + is_long + digits
    return c'%' if unit < 0 else unit


cdef Value decode_percent(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-decode
    cdef String* string = string_argument(vm, args, 0)
    cdef Text text = text_of(string)
    cdef int kept = variant_of(args)
    cdef int32_t percent = find_part(vm, string, unit_string(vm, c'%'), 0)
    if percent < 0:
        return <Value>string
    cdef uint32_t index = percent
    cdef int character
    cdef StringBuilder builder
    start_string(&builder, vm)
    append_part(&builder, string, 0, percent)
    poll_text(&vm.heap.limits, text.length)
    while index < text.length:
        if text_at(text, index) != c'%':
            append_unit(&builder, text_at(text, index))
            index += 1
            continue
        poll_isolate(vm, 1)
        percent = index
        character = read_legacy_escape(text, &index) if kept == KEPT_BY_ESCAPE else read_escaped_utf8(text, &index)
        if character < 0:
            return throw_malformed(vm)
        if is_in_class(character, kept & URI_DELIMITER):
            append_part(&builder, string, percent, index)
        elif character <= 0xFFFF:
            append_unit(&builder, character)
        else:
            append_code_point(&builder, character)
    return <Value>finish_string(&builder)


cdef void install_uri(Isolate* vm) noexcept nogil:
    define_intrinsic_function(vm, DECODE_URI, "decodeURI", decode_percent, 1).variant = URI_DELIMITER
    define_intrinsic_function(vm, DECODE_URI_COMPONENT, "decodeURIComponent", decode_percent, 1)
    define_intrinsic_function(vm, ENCODE_URI, "encodeURI", encode_percent, 1).variant = KEPT_IN_URI
    define_intrinsic_function(vm, ENCODE_URI_COMPONENT, "encodeURIComponent", encode_percent, 1).variant = UNRESERVED
    define_intrinsic_function(vm, GLOBAL_ESCAPE, "escape", encode_percent, 1).variant = KEPT_BY_ESCAPE
    define_intrinsic_function(vm, GLOBAL_UNESCAPE, "unescape", decode_percent, 1).variant = KEPT_BY_ESCAPE
