"""Indexing, searching, slicing and padding: https://tc39.es/ecma262/#sec-properties-of-the-string-prototype-object"""

from libc.math cimport NAN, isinf, isnan
from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.platform cimport likely
from jsengine.base.short_copy cimport copy_piece
from jsengine.base.text cimport Text, text_at, text_code_point_at, text_equals, text_slice
from jsengine.base.text_search cimport UNITS_PER_POLL, poll_text, text_find_last
from jsengine.base.unicode cimport is_space_or_line_terminator
from jsengine.builtins.define cimport define_method, define_value, require_this, variant_of
from jsengine.builtins.text.regexp_exec cimport is_regexp
from jsengine.builtins.text.string_support cimport (
    find_part, string_argument, this_coercible, this_string, to_string_position,
)
from jsengine.heap.core_cells_gen cimport KIND_STRING_OBJECT, NativeFunction, Object, String, Value, Wrapper
from jsengine.heap.value cimport (
    FALSE, UNDEFINED, as_double, as_int, from_bool, from_int, from_number, is_int, is_object, is_string,
)
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.objects.string cimport MAX_STRING_LENGTH, allocate_string, concatenate, substring, text_of, unit_string
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport (
    to_integer_or_infinity, to_length, to_number, to_relative_index, to_string_or_rope,
)

# The variants of the methods that trim and pad.
cdef enum:
    AT_START = 1
    AT_END = 2


cdef inline int64_t index_argument(Isolate* vm, Arguments* args, String* string, bint counts_back) except -1 nogil:
    """The first argument as an index; the string's length or more if it is out of range."""
    cdef Value value = argument(args, 0)
    if likely(is_int(value) and as_int(value) >= 0):
        return as_int(value)
    cdef double index = as_double(to_integer_or_infinity(vm, value))
    if index < 0 and counts_back:
        index += string.length
    return <int64_t>index if 0 <= index < string.length else <int64_t>string.length


cdef inline int64_t relative_argument(Isolate* vm, Value value, String* string, int64_t default) except -1 nogil:
    if likely(is_int(value)):
        if as_int(value) < 0:
            return max(<int32_t>string.length + as_int(value), 0)
        return min(as_int(value), <int32_t>string.length)
    return default if value == UNDEFINED else to_relative_index(vm, value, string.length, default)


cdef Value string_at(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.at
    cdef String* string = this_string(vm, args)
    cdef int64_t index = index_argument(vm, args, string, True)
    return <Value>unit_string(vm, text_at(text_of(string), index)) if index < string.length else UNDEFINED


cdef Value string_char_at(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.charat
    cdef String* string = this_string(vm, args)
    cdef int64_t index = index_argument(vm, args, string, False)
    return <Value>(unit_string(vm, text_at(text_of(string), index)) if index < string.length else EMPTY_STRING)


cdef Value string_char_code_at(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.charcodeat
    cdef String* string = this_string(vm, args)
    cdef int64_t index = index_argument(vm, args, string, False)
    return from_int(text_at(text_of(string), index)) if index < string.length else from_number(NAN)


cdef Value string_code_point_at(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.codepointat
    cdef String* string = this_string(vm, args)
    cdef int64_t index = index_argument(vm, args, string, False)
    return from_int(text_code_point_at(text_of(string), index)) if index < string.length else UNDEFINED


cdef Value string_concat(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.concat
    cdef String* result = to_string_or_rope(vm, this_coercible(vm, args))
    cdef size_t index
    for index in range(args.count):
        result = concatenate(vm, result, to_string_or_rope(vm, args.values[index]))
    return <Value>result


cdef inline String* search_string_argument(Isolate* vm, Arguments* args) except NULL nogil:
    if is_object(argument(args, 0)) and is_regexp(vm, args.values[0]):
        throw_type_error(
            vm, "First argument to String.prototype.%k must not be a regular expression",
            (<NativeFunction*>args.callee).name,
        )
    return string_argument(vm, args, 0)


cdef inline Value has_part_at(Isolate* vm, String* string, String* part, int64_t start) noexcept nogil:
    if start < 0 or start + part.length > string.length:
        return FALSE
    vm.heap.limits.countdown -= part.length // UNITS_PER_POLL
    return from_bool(text_equals(text_slice(text_of(string), start, start + part.length), text_of(part)))


cdef Value string_starts_with(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.startswith
    cdef String* string = this_string(vm, args)
    cdef String* part = search_string_argument(vm, args)
    return has_part_at(vm, string, part, to_string_position(vm, argument(args, 1), string, 0))


cdef Value string_ends_with(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.endswith
    cdef String* string = this_string(vm, args)
    cdef String* part = search_string_argument(vm, args)
    return has_part_at(vm, string, part, to_string_position(vm, argument(args, 1), string, string.length) - part.length)


cdef Value string_includes(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.includes
    cdef String* string = this_string(vm, args)
    cdef String* part = search_string_argument(vm, args)
    return from_bool(find_part(vm, string, part, to_string_position(vm, argument(args, 1), string, 0)) >= 0)


cdef Value string_index_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.indexof
    cdef String* string = this_string(vm, args)
    cdef String* part = string_argument(vm, args, 0)
    cdef int32_t found = find_part(vm, string, part, to_string_position(vm, argument(args, 1), string, 0))
    return from_int(max(found, -1))


cdef Value string_last_index_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.lastindexof
    cdef String* string = this_string(vm, args)
    cdef String* part = string_argument(vm, args, 0)
    cdef Value position = to_number(vm, argument(args, 1))
    cdef int64_t start = string.length if isnan(as_double(position)) else to_string_position(vm, position, string, 0)
    cdef int32_t found = text_find_last(&vm.heap.limits, text_of(string), text_of(part), start)
    poll_text(&vm.heap.limits, start - found + part.length)
    return from_int(max(found, -1))


cdef Value string_slice(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.slice
    cdef String* string = this_string(vm, args)
    cdef int64_t start = relative_argument(vm, argument(args, 0), string, 0)
    cdef int64_t end = relative_argument(vm, argument(args, 1), string, string.length)
    return <Value>substring(vm, string, start, max(start, end))


cdef Value string_substring(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.substring
    cdef String* string = this_string(vm, args)
    cdef int64_t start = to_string_position(vm, argument(args, 0), string, 0)
    cdef int64_t end = to_string_position(vm, argument(args, 1), string, string.length)
    return <Value>substring(vm, string, min(start, end), max(start, end))


cdef Value string_substr(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.substr
    cdef String* string = this_string(vm, args)
    cdef int64_t start = relative_argument(vm, argument(args, 0), string, 0)
    cdef int64_t length = to_string_position(vm, argument(args, 1), string, string.length)
    return <Value>substring(vm, string, start, min(start + length, <int64_t>string.length))


cdef int fill_repeating(Isolate* vm, String* result, size_t start, size_t length, String* unit) except -1 nogil:
    """Writes `length` code units of endless copies of `unit`, doubling what is done at each step."""
    cdef char* destination = <char*>result.data + (start << result.wide)
    cdef size_t done = min(length, <size_t>unit.length)
    copy_piece(destination, result.wide, Text(unit.data, done, unit.wide))
    while done < length:
        copy_piece(
            destination + (done << result.wide), result.wide, Text(destination, min(done, length - done), result.wide)
        )
        done *= 2
    return poll_text(&vm.heap.limits, length)


cdef Value string_repeat(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.repeat
    cdef String* string = this_string(vm, args)
    cdef double count = as_double(to_integer_or_infinity(vm, argument(args, 0)))
    if count < 0 or isinf(count):
        return throw_range_error(vm, "Invalid count value: %v", argument(args, 0))
    if count == 0 or string.length == 0:
        return <Value>EMPTY_STRING
    if count == 1:
        return <Value>string
    cdef size_t length = <size_t>min(count * string.length, MAX_STRING_LENGTH + 1.0)
    cdef String* result = allocate_string(vm, length, string.wide)
    fill_repeating(vm, result, 0, length, string)
    return <Value>result


cdef Value string_pad(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl
    cdef String* string = this_string(vm, args)
    cdef int64_t length = to_length(vm, argument(args, 0))
    if length <= string.length:
        return <Value>string
    cdef String* filler = unit_string(vm, c' ') if argument(args, 1) == UNDEFINED else string_argument(vm, args, 1)
    if filler.length == 0:
        return <Value>string
    cdef String* result = allocate_string(vm, length, string.wide | filler.wide)
    cdef size_t padding = length - string.length
    cdef bint is_at_start = variant_of(args) == AT_START
    fill_repeating(vm, result, padding if is_at_start else 0, string.length, string)
    fill_repeating(vm, result, 0 if is_at_start else string.length, padding, filler)
    return <Value>result


cdef Value string_trim(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-trimstring
    cdef String* string = this_string(vm, args)
    cdef Text text = text_of(string)
    cdef int sides = variant_of(args)
    cdef uint32_t start = 0, end = text.length
    while sides & AT_START and start < end and is_space_or_line_terminator(text_at(text, start)):
        start += 1
    while sides & AT_END and start < end and is_space_or_line_terminator(text_at(text, end - 1)):
        end -= 1
    poll_text(&vm.heap.limits, text.length - (end - start))
    return <Value>substring(vm, string, start, end)


cdef Value this_string_value(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-thisstringvalue
    if is_string(args.this):
        return args.this
    return (<Wrapper*>require_this(vm, args, KIND_STRING_OBJECT)).primitive


cdef void define_trim(Isolate* vm, Object* prototype, const char* name, const char* alias, int side) noexcept nogil:
    cdef NativeFunction* method = define_method(vm, prototype, name, string_trim, 0)
    method.variant = side
    define_value(vm, prototype, alias, method, HIDDEN_ATTRIBUTES)


cdef void define_string_methods(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "at", string_at, 1)
    define_method(vm, prototype, "charAt", string_char_at, 1)
    define_method(vm, prototype, "charCodeAt", string_char_code_at, 1)
    define_method(vm, prototype, "codePointAt", string_code_point_at, 1)
    define_method(vm, prototype, "concat", string_concat, 1)
    define_method(vm, prototype, "endsWith", string_ends_with, 1)
    define_method(vm, prototype, "includes", string_includes, 1)
    define_method(vm, prototype, "indexOf", string_index_of, 1)
    define_method(vm, prototype, "lastIndexOf", string_last_index_of, 1)
    define_method(vm, prototype, "padEnd", string_pad, 1).variant = AT_END
    define_method(vm, prototype, "padStart", string_pad, 1).variant = AT_START
    define_method(vm, prototype, "repeat", string_repeat, 1)
    define_method(vm, prototype, "slice", string_slice, 2)
    define_method(vm, prototype, "startsWith", string_starts_with, 1)
    define_method(vm, prototype, "substr", string_substr, 2)
    define_method(vm, prototype, "substring", string_substring, 2)
    define_method(vm, prototype, "toString", this_string_value, 0)
    define_method(vm, prototype, "trim", string_trim, 0).variant = AT_START | AT_END
    define_trim(vm, prototype, "trimEnd", "trimRight", AT_END)
    define_trim(vm, prototype, "trimStart", "trimLeft", AT_START)
    define_method(vm, prototype, "valueOf", this_string_value, 0)
