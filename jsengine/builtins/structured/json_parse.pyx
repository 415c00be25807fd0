"""The JSON parser, compiled once for each width of text: https://tc39.es/ecma262/#sec-json.parse

Objects at the same depth that begin alike mostly go on alike. So the realm remembers the shape of the last such
object, and the next one's keys are only compared with that shape's: no hashing, and no walking of transitions. Only
shapes whose keys were written without escapes are remembered, so equal characters mean an equal key.

Each function starts at `at` and leaves `parser.at` after what it read.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.stdio cimport snprintf
from libc.string cimport strlen

from jsengine.base.number_text cimport CHARACTERS_PER_POLL_UNIT, decimal_text_to_number, digit_value, exact_power_of_ten
from jsengine.base.platform cimport likely, unlikely
from jsengine.base.text cimport Text, ascii_text, text_at, text_equals, text_slice
from jsengine.base.text_search cimport POLL_STRIDE, poll_at, poll_text
from jsengine.builtins.structured.json_text cimport JsonUnit, skip_json_plain
from jsengine.heap.core_cells_gen cimport Array, Key, Object, Shape, String, Value, Vector
from jsengine.heap.heap cimport MAX_SMALL_CELL, ensure_cell_room
from jsengine.heap.value cimport FALSE, NULL_VALUE, TRUE, from_int, from_number, is_index_key
from jsengine.objects.array cimport array_push, new_array, new_array_from_values
from jsengine.objects.atoms cimport string_key, text_key
from jsengine.objects.intrinsics_gen cimport JSON_SHAPES
from jsengine.objects.isolate cimport Isolate, check_recursion, intrinsic, poll_isolate, store
from jsengine.objects.object cimport add_computed_property, new_object_from_values, new_plain_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, find_slot
from jsengine.objects.shape cimport find_transition, literal_root_shape, shape_with
from jsengine.objects.string cimport new_string, text_of, unit_string
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_text, append_unit, finish_string, start_string,
)
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.errors cimport throw_syntax_error
from jsengine.runtime.operations.properties cimport create_data_property

cdef enum:
    # The members of an object or array that wait on the stack until its size is known.
    PENDING_MEMBERS = 32
    # How many characters of the first key choose the remembered shape.
    SHAPE_HINT_LENGTH = 3
    # Longer numbers may not fit an int32, or the significand of a double.
    INT_DIGITS = 9
    EXACT_DIGITS = 15
    EXCERPT_RADIUS = 10
    WHOLE_EXCERPT_LENGTH = 40
    END_OF_INPUT = 0x10000
    POSITION_TEXT_SIZE = 64

cdef struct JsonParser:
    Isolate* vm
    Text source
    const void* at
    const void* end
    Vector* shapes
    uint32_t depth
    bint saw_escape


# Errors

cdef inline uint32_t position_of(JsonParser* parser, const void* at) noexcept nogil:
    return (<const char*>at - <const char*>parser.source.data) >> parser.source.wide


cdef Value throw_at(JsonParser* parser, const void* at, const char* message) except NULL nogil:
    cdef char[POSITION_TEXT_SIZE] where
    cdef uint32_t position = position_of(parser, at), line = 1, line_start = 0, index
    for index in range(position):
        poll_at(&parser.vm.heap.limits, index)
        if text_at(parser.source, index) == c'\n':
            line += 1
            line_start = index + 1
    snprintf(where, POSITION_TEXT_SIZE, "%u (line %u column %u)", position, line, position - line_start + 1)
    return throw_syntax_error(parser.vm, "%s JSON at position %s", message, where)


cdef bint is_stringified_by_mistake(Text source) noexcept nogil:
    """Whether it is what becomes of an argument that was no text at all."""
    cdef (const char*)[4] spellings = ["undefined", "NaN", "Infinity", "[object Object]"]
    cdef const char* spelling
    for spelling in spellings:
        if text_equals(source, ascii_text(spelling)):
            return True
    return False


cdef Value throw_unexpected(JsonParser* parser, const void* at) except NULL nogil:
    cdef StringBuilder excerpt
    cdef Text source = parser.source
    cdef uint32_t position = position_of(parser, at), start = 0, end = source.length
    if position == source.length:
        return throw_syntax_error(parser.vm, "Unexpected end of JSON input")
    if is_stringified_by_mistake(source):
        return throw_syntax_error(parser.vm, '"%t" is not valid JSON', new_string(parser.vm, source))
    if source.length > WHOLE_EXCERPT_LENGTH:
        start = position - min(position, <uint32_t>EXCERPT_RADIUS)
        end = min(<uint32_t>(position + EXCERPT_RADIUS), source.length)
    start_string(&excerpt, parser.vm)
    append_ascii(&excerpt, '..."' if start else '"')
    append_text(&excerpt, text_slice(source, start, end))
    append_ascii(&excerpt, '"...' if end < source.length else '"')
    cdef String* token = unit_string(parser.vm, text_at(source, position))
    return throw_syntax_error(parser.vm, "Unexpected token '%t', %t is not valid JSON", token, finish_string(&excerpt))


# Characters

cdef inline uint32_t unit_at(JsonParser* parser, const JsonUnit* at) noexcept nogil:
    return <uint32_t>at[0] if likely(<const void*>at < parser.end) else <uint32_t>END_OF_INPUT


cdef inline const JsonUnit* skip_space(JsonParser* parser, const JsonUnit* at) noexcept nogil:
    while <const void*>at < parser.end and at[0] <= c' ' and at[0] in (c' ', c'\n', c'\r', c'\t'):
        at += 1
    return at


cdef inline const JsonUnit* next_token(JsonParser* parser, const JsonUnit* width) noexcept nogil:
    """The second argument only selects the width."""
    return skip_space(parser, <const JsonUnit*>parser.at)


cdef inline Text text_between(const JsonUnit* start, const JsonUnit* end) noexcept nogil:
    return Text(start, end - start, sizeof(JsonUnit) == 2)


# Primitives

cdef inline Value parse_word(JsonParser* parser, const JsonUnit* at, const char* word, Value value) except NULL nogil:
    cdef size_t index
    for index in range(strlen(word)):
        if unit_at(parser, at + index) != <uint32_t>word[index]:
            throw_unexpected(parser, at + index)
    parser.at = at + strlen(word)
    return value


cdef inline const JsonUnit* read_digits(JsonParser* parser, const JsonUnit* at, uint64_t* integer) except NULL nogil:
    cdef const JsonUnit* stop
    while True:
        stop = min(<const JsonUnit*>parser.end, at + <int>POLL_STRIDE)
        while at < stop and <uint32_t>at[0] - c'0' < 10:
            integer[0] = integer[0] * 10 + (at[0] - c'0')
            at += 1
        if likely(at < stop) or at == parser.end:
            return at
        poll_text(&parser.vm.heap.limits, POLL_STRIDE)


cdef Value parse_number(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    cdef bint negative = at[0] == c'-'
    cdef const JsonUnit* start = at + negative
    cdef uint64_t integer = 0, ignored = 0
    cdef const JsonUnit* point = read_digits(parser, start, &integer)
    cdef const JsonUnit* end = point
    if point == start:
        throw_at(parser, start, "No number after minus sign in")
    if start[0] == c'0' and point - start > 1:
        throw_at(parser, start + 1, "Unexpected number in")
    if unit_at(parser, point) == c'.':
        end = read_digits(parser, point + 1, &integer)
        if end == point + 1:
            throw_at(parser, end, "Unterminated fractional number in")
    cdef bint is_short = end - start <= EXACT_DIGITS
    if unit_at(parser, end) | 0x20 == c'e':
        at = end + 1 + (unit_at(parser, end + 1) in (c'+', c'-'))
        end = read_digits(parser, at, &ignored)
        is_short = False
        if end == at:
            throw_at(parser, end, "Exponent part is missing a number in")
    parser.at = end
    if end == point and end - start <= INT_DIGITS and (integer or not negative):
        return from_int(-<int32_t>integer if negative else <int32_t>integer)
    cdef double number
    if is_short:
        number = <int64_t>integer / exact_power_of_ten(end - point - (end != point))
    else:
        number = decimal_text_to_number(&parser.vm.heap.limits, text_between(start, end))
    return from_number(-number if negative else number)


cdef int parse_escape(JsonParser* parser, const JsonUnit* at) except -1 nogil:
    """`at` is after the backslash. Returns the code unit."""
    cdef uint32_t unit = unit_at(parser, at), digit
    cdef int index, code = 0
    parser.at = at + 1
    if unit in (c'"', c'\\', c'/'):
        return unit
    elif unit == c'n':
        return c'\n'
    elif unit == c't':
        return c'\t'
    elif unit == c'r':
        return c'\r'
    elif unit == c'b':
        return c'\b'
    elif unit == c'f':
        return c'\f'
    elif unit != c'u':
        throw_at(parser, at, "Bad escaped character in")
    for index in range(1, 5):
        digit = digit_value(unit_at(parser, at + index))
        if digit >= 16:
            throw_at(parser, at + index, "Bad Unicode escape in")
        code = code * 16 + digit
    parser.at = at + 5
    return code


cdef String* parse_escaped_string(JsonParser* parser, const JsonUnit* at, const JsonUnit* stop) except NULL nogil:
    cdef StringBuilder builder
    start_string(&builder, parser.vm)
    while True:
        append_text(&builder, text_between(at, stop))
        if <const void*>stop == parser.end:
            throw_at(parser, stop, "Unterminated string in")
        if stop[0] == c'"':
            parser.at = stop + 1
            return finish_string(&builder)
        if stop[0] != c'\\':
            throw_at(parser, stop, "Bad control character in string literal in")
        append_unit(&builder, parse_escape(parser, stop + 1))
        poll_isolate(parser.vm, 1)
        at = <const JsonUnit*>parser.at
        stop = skip_json_plain(at, <const JsonUnit*>parser.end)


cdef inline String* parse_string(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    """`at` is after the opening quote."""
    cdef const JsonUnit* stop = skip_json_plain(at, <const JsonUnit*>parser.end)
    if unlikely(unit_at(parser, stop) != c'"'):
        return parse_escaped_string(parser, at, stop)
    parser.at = stop + 1
    return new_string(parser.vm, text_between(at, stop))


# Punctuation

cdef Key parse_key(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    if unit_at(parser, at) != c'"':
        throw_at(parser, at, "Expected double-quoted property name in")
    cdef const JsonUnit* stop = skip_json_plain(at + 1, <const JsonUnit*>parser.end)
    if unlikely(unit_at(parser, stop) != c'"'):
        parser.saw_escape = True
        return string_key(parser.vm, parse_escaped_string(parser, at + 1, stop))
    parser.at = stop + 1
    if unlikely(stop - at > MAX_SMALL_CELL):
        ensure_cell_room(&parser.vm.heap, (stop - at) * sizeof(JsonUnit))
    return text_key(parser.vm, text_between(at + 1, stop))


cdef inline bint accept_key(JsonParser* parser, const JsonUnit* at, String* key) noexcept nogil:
    cdef size_t length = key.length, index
    if <size_t>(<const JsonUnit*>parser.end - at) < length + 2 or at[0] != c'"' or at[length + 1] != c'"' or key.wide:
        return False
    for index in range(length):
        if at[index + 1] != (<const uint8_t*>key.data)[index]:
            return False
    parser.at = at + length + 2
    return True


cdef inline const JsonUnit* after_colon(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    at = next_token(parser, at)
    if unlikely(unit_at(parser, at) != c':'):
        throw_at(parser, at, "Expected ':' after property name in")
    return skip_space(parser, at + 1)


cdef inline bint has_first_member(JsonParser* parser, const JsonUnit* at, char closer) except -1 nogil:
    """`at` is on the opening bracket. This and the next leave `parser.at` on the member, or after the closer."""
    at = skip_space(parser, at + 1)
    parser.at = at
    if unit_at(parser, at) == <uint32_t>closer:
        parser.at = at + 1
        return False
    if closer == c'}' and unit_at(parser, at) != c'"':
        throw_at(parser, at, "Expected property name or '}' in")
    check_recursion(parser.vm)
    return True


cdef inline bint has_next_member(JsonParser* parser, const JsonUnit* at, char closer) except -1 nogil:
    at = next_token(parser, at)
    poll_isolate(parser.vm, 1)
    if unit_at(parser, at) == c',':
        parser.at = skip_space(parser, at + 1)
        return True
    if unlikely(unit_at(parser, at) != <uint32_t>closer):
        if closer == c'}':
            throw_at(parser, at, "Expected ',' or '}' after property value in")
        throw_at(parser, at, "Expected ',' or ']' after array element in")
    parser.at = at + 1
    return False


# Objects and arrays

cdef Shape* shape_for_keys(Isolate* vm, const Key* keys, size_t count) noexcept nogil:
    """NULL if a key is an index or comes twice."""
    cdef Shape* shape = literal_root_shape(vm, count)
    cdef Shape* known
    cdef size_t index
    for index in range(count):
        if is_index_key(keys[index]):
            return NULL
        known = find_transition(shape, keys[index], DEFAULT_ATTRIBUTES)
        if not known and find_slot(shape, keys[index]) >= 0:
            return NULL
        shape = known if known else shape_with(vm, shape, keys[index], DEFAULT_ATTRIBUTES)
    return shape


cdef int add_member(Isolate* vm, Object* target, Key key, Value value) except -1 nogil:
    if is_index_key(key) or find_slot(target.shape, key) >= 0:
        return create_data_property(vm, target, key, value)
    add_computed_property(vm, target, key, value)
    return 0


cdef Value finish_irregular_object(
    JsonParser* parser, const JsonUnit* at, const Key* keys, const Value* values, size_t count, bint more
) except NULL nogil:
    cdef Object* result = new_plain_object(parser.vm)
    cdef size_t index
    cdef Key key
    for index in range(count):
        add_member(parser.vm, result, keys[index], values[index])
    while more:
        key = parse_key(parser, <const JsonUnit*>parser.at)
        add_member(parser.vm, result, key, parse_value(parser, after_colon(parser, at)))
        more = has_next_member(parser, at, c'}')
    return <Value>result


cdef inline Value* remembered_shape(JsonParser* parser, const JsonUnit* quote) noexcept nogil:
    cdef uint32_t hint = parser.depth, index
    for index in range(1, SHAPE_HINT_LENGTH + 1):
        hint = hint * 31 + unit_at(parser, quote + index)
    return &parser.shapes.items[hint % JSON_SHAPE_COUNT]


cdef Value parse_object(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    cdef Key[PENDING_MEMBERS] keys
    cdef Value[PENDING_MEMBERS] values
    cdef size_t count = 0
    cdef bint more = has_first_member(parser, at, c'}'), plain_keys = True
    if not more:
        return <Value>new_plain_object(parser.vm)
    cdef Value* remembered = remembered_shape(parser, <const JsonUnit*>parser.at)
    cdef Shape* shape = <Shape*>remembered[0]
    cdef size_t expected = shape.count if shape else 0, matched = 0

    parser.depth += 1
    while more and count < PENDING_MEMBERS:
        at = <const JsonUnit*>parser.at
        if count < expected and accept_key(parser, at, <String*>shape.table.keys[count]):
            keys[count] = shape.table.keys[count]
            matched += 1
        else:
            parser.saw_escape = False
            keys[count] = parse_key(parser, at)
            plain_keys &= not parser.saw_escape
        values[count] = parse_value(parser, after_colon(parser, at))
        count += 1
        more = has_next_member(parser, at, c'}')
    parser.depth -= 1

    if more or matched != count or count != expected:
        shape = NULL if more else shape_for_keys(parser.vm, keys, count)
        if not shape:
            return finish_irregular_object(parser, at, keys, values, count, more)
        if plain_keys:
            store(parser.vm, parser.shapes, remembered, shape)
    return <Value>new_object_from_values(parser.vm, shape, values)


cdef Value parse_array(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    cdef Value[PENDING_MEMBERS] values
    cdef size_t count = 0
    cdef bint more = has_first_member(parser, at, c']')
    while more and count < PENDING_MEMBERS:
        values[count] = parse_value(parser, <const JsonUnit*>parser.at)
        count += 1
        more = has_next_member(parser, at, c']')
    cdef Array* result = new_array_from_values(parser.vm, values, count)
    while more:
        array_push(parser.vm, result, parse_value(parser, <const JsonUnit*>parser.at))
        more = has_next_member(parser, at, c']')
    return <Value>result


cdef Value parse_value(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    cdef uint32_t unit = unit_at(parser, at)
    if unit == c'"':
        return <Value>parse_string(parser, at + 1)
    elif unit - c'0' < 10 or unit == c'-':
        return parse_number(parser, at)
    elif unit == c'{':
        return parse_object(parser, at)
    elif unit == c'[':
        return parse_array(parser, at)
    elif unit == c't':
        return parse_word(parser, at, "true", TRUE)
    elif unit == c'f':
        return parse_word(parser, at, "false", FALSE)
    elif unit == c'n':
        return parse_word(parser, at, "null", NULL_VALUE)
    return throw_unexpected(parser, at)


# Parsing for a reviver

cdef Vector* new_record(Isolate* vm, void* value, void* detail) noexcept nogil:
    cdef Vector* record = new_vector(vm, JSON_RECORD_SIZE, <Value>value)
    record.items[<int>JSON_RECORD_DETAIL] = <Value>detail
    return record


cdef Vector* parse_record(JsonParser* parser, const JsonUnit* at) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createjsonparserecord
    cdef Isolate* vm = parser.vm
    cdef Value value
    if unit_at(parser, at) not in (c'{', c'['):
        value = parse_value(parser, at)
        return new_record(vm, value, new_string(vm, text_between(at, <const JsonUnit*>parser.at)))
    cdef char closer = c'}' if at[0] == c'{' else c']'
    cdef Object* result = new_plain_object(vm) if closer == c'}' else <Object*>new_array(vm)
    cdef Object* records = new_plain_object(vm) if closer == c'}' else <Object*>new_array(vm)
    cdef bint more = has_first_member(parser, at, closer)
    cdef Vector* record
    cdef Key key
    while more:
        if closer == c'}':
            key = parse_key(parser, <const JsonUnit*>parser.at)
            record = parse_record(parser, after_colon(parser, at))
            add_member(vm, result, key, record.items[<int>JSON_RECORD_VALUE])
            add_member(vm, records, key, <Value>record)
        else:
            record = parse_record(parser, <const JsonUnit*>parser.at)
            array_push(vm, <Array*>result, record.items[<int>JSON_RECORD_VALUE])
            array_push(vm, <Array*>records, <Value>record)
        more = has_next_member(parser, at, closer)
    return new_record(vm, result, records)


cdef Value parse_whole(JsonParser* parser, const JsonUnit* at, bint recording) except NULL nogil:
    parser.end = at + parser.source.length
    at = skip_space(parser, at)
    cdef Value result = <Value>parse_record(parser, at) if recording else parse_value(parser, at)
    at = next_token(parser, at)
    if <const void*>at != parser.end:
        throw_at(parser, at, "Unexpected non-whitespace character after")
    return result


cdef Value parse_source(Isolate* vm, String* source, bint recording) except NULL nogil:
    cdef JsonParser parser = JsonParser(vm, text_of(source), NULL, NULL, <Vector*>intrinsic(vm, JSON_SHAPES), 0, False)
    poll_isolate(vm, source.length // CHARACTERS_PER_POLL_UNIT)
    if source.wide:
        return parse_whole(&parser, <const uint16_t*>source.data, recording)
    return parse_whole(&parser, <const uint8_t*>source.data, recording)


cdef Value parse_json(Isolate* vm, String* source) except NULL nogil:
    return parse_source(vm, source, False)


cdef Vector* parse_json_record(Isolate* vm, String* source) except NULL nogil:
    return <Vector*>parse_source(vm, source, True)
