"""JSON.stringify: https://tc39.es/ecma262/#sec-json.stringify

Plain objects are written straight from their shapes and dense arrays from their items. A toJSON method, a getter or
the replacer may change either meanwhile, so each member is checked before it is read that way.
"""

from libc.math cimport isfinite
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset, strlen

from jsengine.base.number_text cimport NUMBER_TEXT_SIZE, digit_character, format_integer, format_number
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, ascii_text, is_lead_surrogate, is_trail_surrogate
from jsengine.builtins.structured.json_text cimport JsonUnit, copy_json_plain, is_json_special, skip_json_plain
from jsengine.heap.core_cells_gen cimport (
    Array, Cell, KIND_ARRAY, KIND_BIGINT, KIND_BIGINT_OBJECT, KIND_BOOLEAN_OBJECT, KIND_NUMBER_OBJECT, KIND_OBJECT,
    KIND_STRING, KIND_STRING_OBJECT, Key, Object, Shape, String, Value, Vector, Wrapper,
)
from jsengine.heap.numbers_cells_gen cimport KIND_RAW_JSON, RawJson
from jsengine.heap.value cimport (
    HOLE, TRUE, UNDEFINED, as_double, as_int, has_kind, index_key, is_bigint, is_boolean, is_cell, is_index_key, is_int,
    is_number, is_object, is_string, is_symbol,
)
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport EMPTY_STRING, string_key
from jsengine.objects.isolate cimport Isolate, check_recursion, poll_isolate
from jsengine.objects.names_gen cimport NAME_constructor, NAME_name, NAME_toJSON
from jsengine.objects.object cimport add_property, is_callable, new_object, new_plain_object, slot_address
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport SHAPE_DICTIONARY
from jsengine.objects.string cimport concatenate, flatten, text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_text, append_unit, finish_string, reserve_units, start_string,
)
from jsengine.objects.vector cimport copy_values, new_checked_vector
from jsengine.runtime.errors cimport format_message, peek_property, throw_type_error
from jsengine.runtime.operations.calls cimport call1, call2
from jsengine.runtime.operations.conversions cimport key_to_value, to_number, to_string
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys, has_simple_properties
from jsengine.runtime.operations.properties cimport (
    create_data_property, get_index, get_property, get_value_property, has_own_property, is_array, length_of_array_like,
)

cdef enum:
    MAX_GAP = 10
    UNITS_PER_POLL_UNIT = 32
    # A long text is a rope of parts, which spares copying it into ever larger room. Each ends before a member.
    PART_LENGTH = 240 << 10
    PART_ROOM = 250 << 10

cdef const uint64_t ADDRESS_SCRAMBLER = 0x9E3779B97F4A7C15ULL

# The objects that are being written, as a search tree over the bits of their addresses. The nodes are on the stack,
# which keeps the objects from moving, and the innermost is always a leaf.
cdef struct Ancestor:
    Object* holder
    Ancestor* branches[2]
    Ancestor* parent
    Key key

cdef struct JsonWriter:
    Isolate* vm
    Ancestor* innermost
    Value replacer  # NULL if there is none
    Vector* allowed_keys  # NULL if all are
    Text gap
    uint32_t depth
    Ancestor* ancestors
    String* earlier_parts
    StringBuilder output


# Primitives

cdef inline int write_ascii(StringBuilder* output, const char* characters, size_t length) except -1 nogil:
    if unlikely(output.wide or output.capacity - output.length < length):
        return append_text(output, Text(characters, length, False))
    memcpy(<char*>output.data + output.length, characters, length)
    output.length += length
    return 0


cdef inline int write_word(StringBuilder* output, const char* word) except -1 nogil:
    return write_ascii(output, word, strlen(word))


cdef int write_escape(StringBuilder* output, uint32_t unit) except -1 nogil:
    cdef const char* escaped = '"\\\n\t\r\b\f'
    cdef const char* letters = '"\\ntrbf'
    cdef int index
    append_unit(output, c'\\')
    for index in range(<int>strlen(escaped)):
        if unit == <uint32_t>escaped[index]:
            return append_unit(output, letters[index])
    append_unit(output, c'u')
    for index in range(3, -1, -1):
        append_unit(output, digit_character(unit >> 4 * index & 0xF))
    return 0


cdef inline const uint16_t* skip_well_formed(const uint16_t* at, const uint16_t* end) noexcept nogil:
    while at < end and not is_json_special(at[0]) and not is_trail_surrogate(at[0]):
        if is_lead_surrogate(at[0]):
            if at + 1 == end or not is_trail_surrogate(at[1]):
                break
            at += 1
        at += 1
    return at


cdef int write_escaping(StringBuilder* output, const JsonUnit* at, size_t length) except -1 nogil:
    cdef const JsonUnit* end = at + length
    cdef const JsonUnit* stop
    append_unit(output, c'"')
    while True:
        if JsonUnit is uint16_t:
            stop = skip_well_formed(at, end)
        else:
            stop = skip_json_plain(at, end)
        append_text(output, Text(at, stop - at, sizeof(JsonUnit) == 2))
        poll_isolate(output.vm, 1 + (stop - at) // UNITS_PER_POLL_UNIT)
        if stop == end:
            return append_unit(output, c'"')
        write_escape(output, stop[0])
        at = stop + 1


cdef int write_string(StringBuilder* output, String* flat) except -1 nogil:
    # https://tc39.es/ecma262/#sec-quotejsonstring
    cdef const uint8_t* characters = <const uint8_t*>flat.data
    cdef size_t length = flat.length
    if unlikely(flat.wide):
        return write_escaping(output, <const uint16_t*>flat.data, length)
    if output.wide or output.capacity - output.length < length + 2:
        return write_escaping(output, characters, length)
    cdef char* out = <char*>output.data + output.length
    if not copy_json_plain(out + 1, <const char*>characters, length):
        return write_escaping(output, characters, length)
    out[0] = out[length + 1] = c'"'
    output.length += length + 2
    return 0


cdef inline int format_json_number(Value number, char* out) noexcept nogil:
    return format_integer(as_int(number), out) if is_int(number) else format_number(as_double(number), out)


cdef int write_number(StringBuilder* output, Value number) except -1 nogil:
    cdef char[NUMBER_TEXT_SIZE] characters
    if not is_int(number) and not isfinite(as_double(number)):
        return write_word(output, "null")
    if output.wide or output.capacity - output.length < NUMBER_TEXT_SIZE:
        return write_ascii(output, characters, format_json_number(number, characters))
    output.length += format_json_number(number, <char*>output.data + output.length)
    return 0


# Deciding what to write

cdef Value unwrap(Isolate* vm, Value value) except NULL nogil:
    cdef int kind = (<Cell*>value).kind
    if kind == KIND_NUMBER_OBJECT:
        return to_number(vm, value)
    if kind == KIND_STRING_OBJECT:
        return <Value>to_string(vm, value)
    if kind == KIND_BOOLEAN_OBJECT or kind == KIND_BIGINT_OBJECT:
        return (<Wrapper*>value).primitive
    return UNDEFINED if is_callable(value) else value


cdef Value substitute(JsonWriter* writer, Object* holder, Key key, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-serializejsonproperty
    cdef Isolate* vm = writer.vm
    cdef Value to_json
    if is_object(value) or is_bigint(value):
        to_json = get_value_property(vm, value, NAME_toJSON)
        if is_callable(to_json):
            value = call1(vm, to_json, value, key_to_value(vm, key))
    if writer.replacer:
        value = call2(vm, writer.replacer, <Value>holder, key_to_value(vm, key), value)
    if is_object(value):
        return unwrap(vm, value)
    return UNDEFINED if is_symbol(value) else value


cdef inline Value value_to_write(JsonWriter* writer, Object* holder, Key key, Value value) except NULL nogil:
    """Undefined if the member is left out."""
    if not writer.replacer and (not is_cell(value) or (<Cell*>value).kind == KIND_STRING):
        return value
    return substitute(writer, holder, key, value)


cdef inline int write_value(JsonWriter* writer, Key key, Value value) except -1 nogil:
    if is_number(value):
        return write_number(&writer.output, value)
    if not is_cell(value):
        if is_boolean(value):
            return write_word(&writer.output, "true") if value == TRUE else write_word(&writer.output, "false")
        return write_word(&writer.output, "null")
    if (<Cell*>value).kind == KIND_STRING:
        return write_string(&writer.output, flatten(writer.vm, <String*>value))
    return write_composite(writer, key, value)


# Objects and arrays

cdef int write_indentation(JsonWriter* writer) except -1 nogil:
    cdef uint32_t _
    append_unit(&writer.output, c'\n')
    for _ in range(writer.depth):
        append_text(&writer.output, writer.gap)
    return poll_isolate(writer.vm, writer.depth)


cdef int start_part(JsonWriter* writer) except -1 nogil:
    writer.earlier_parts = concatenate(writer.vm, writer.earlier_parts, finish_string(&writer.output))
    start_string(&writer.output, writer.vm)
    return reserve_units(&writer.output, PART_ROOM, False)


cdef inline int start_member(JsonWriter* writer, bint is_first) except -1 nogil:
    if unlikely(writer.output.length >= PART_LENGTH):
        start_part(writer)
    if not is_first:
        append_unit(&writer.output, c',')
    return write_indentation(writer) if writer.gap.length else 0


cdef inline bint write_property_member(
    JsonWriter* writer, Object* holder, Key key, Value value, bint is_first
) except -1 nogil:
    """False if the property is left out."""
    poll_isolate(writer.vm, 1)
    value = value_to_write(writer, holder, key, value)
    if value == UNDEFINED:
        return False
    start_member(writer, is_first)
    write_string(&writer.output, <String*>key_to_value(writer.vm, key) if is_index_key(key) else <String*>key)
    append_unit(&writer.output, c':')
    if writer.gap.length:
        append_unit(&writer.output, c' ')
    write_value(writer, key, value)
    return True


cdef bint write_properties_by_shape(JsonWriter* writer, Object* holder) except -1 nogil:
    """This and the next two say whether they wrote anything."""
    cdef Shape* shape = holder.shape
    cdef bint any_written = False
    cdef uint32_t slot
    cdef Key key
    cdef Value value
    for slot in range(shape.count):
        key = shape.table.keys[slot]
        if is_string(<Value>key):
            value = slot_address(holder, slot)[0] if holder.shape == shape else get_property(writer.vm, holder, key)
            any_written |= write_property_member(writer, holder, key, value, not any_written)
    return any_written


cdef bint write_properties(JsonWriter* writer, Object* holder) except -1 nogil:
    # https://tc39.es/ecma262/#sec-serializejsonobject
    cdef Isolate* vm = writer.vm
    if not writer.allowed_keys and not holder.shape.flags & SHAPE_DICTIONARY and has_simple_properties(holder):
        return write_properties_by_shape(writer, holder)
    cdef Vector* names = writer.allowed_keys if writer.allowed_keys else enumerable_own_keys(vm, holder)
    cdef bint any_written = False
    cdef uint32_t index
    cdef Key key
    cdef Value value
    cdef bint is_in_slots = has_simple_properties(holder) and names.capacity == holder.shape.count
    for index in range(names.capacity):
        # Any change to a dictionary's layout makes it forget its keys.
        if is_in_slots and holder.shape.enumerable_keys == names:
            key, value = <Key>names.items[index], slot_address(holder, index)[0]
        else:
            key = string_key(vm, <String*>names.items[index])
            value = get_property(vm, holder, key)
        any_written |= write_property_member(writer, holder, key, value, not any_written)
    return any_written


cdef bint write_elements(JsonWriter* writer, Object* holder) except -1 nogil:
    # https://tc39.es/ecma262/#sec-serializejsonarray
    cdef Isolate* vm = writer.vm
    cdef Array* dense = <Array*>holder if holder.kind == KIND_ARRAY else NULL
    cdef int64_t length = dense.length if dense else length_of_array_like(vm, holder), index
    cdef Value value
    # The string grows too long well before an index is too large for a key.
    for index in range(length):
        poll_isolate(vm, 1)
        value = dense.items[index] if dense and index < dense.count else HOLE
        if value == HOLE:
            value = get_index(vm, holder, index)
        value = value_to_write(writer, holder, index_key(index), value)
        start_member(writer, index == 0)
        write_value(writer, index_key(index), value)
    return length != 0


cdef String* describe_step(Isolate* vm, Key key) except NULL nogil:
    return format_message(vm, "index %k" if is_index_key(key) else "property '%k'", key, NULL)


cdef int append_ancestor(StringBuilder* text, const Ancestor* ancestor, bint is_start) except -1 nogil:
    cdef Value constructor = peek_property(text.vm, ancestor.holder, NAME_constructor)
    cdef Value name = peek_property(text.vm, <Object*>constructor, NAME_name) if is_object(constructor) else UNDEFINED
    if is_start:
        append_ascii(text, "\n    --> starting at ")
    else:
        append_string(text, format_message(text.vm, "\n    |     %t -> ", describe_step(text.vm, ancestor.key), NULL))
    if not is_string(name):
        return append_ascii(text, "object with constructor 'Object'")
    return append_string(text, format_message(text.vm, "object with constructor '%v'", name, NULL))


cdef const Ancestor* child_towards(const Ancestor* ancestor, const Ancestor* descendant) noexcept nogil:
    while descendant.parent != ancestor:
        descendant = descendant.parent
    return descendant


cdef Value throw_circular(Isolate* vm, const Ancestor* start, const Ancestor* last, Key key) except NULL nogil:
    """Shows the first three and the last of the objects in the circle."""
    cdef StringBuilder text
    cdef const Ancestor* shown = start
    start_string(&text, vm)
    append_ancestor(&text, start, True)
    for _ in range(2):
        if shown != last:
            shown = child_towards(shown, last)
            append_ancestor(&text, shown, False)
    if shown != last:
        append_ascii(&text, "" if last.parent == shown else "\n    |     ...")
        append_ancestor(&text, last, False)
    cdef String* path = finish_string(&text)
    return throw_type_error(
        vm, "Converting circular structure to JSON%t\n    --- %t closes the circle", path, describe_step(vm, key)
    )


cdef Ancestor** place_among_ancestors(JsonWriter* writer, Key key, Object* holder) except NULL nogil:
    """Throws if it is one of them already."""
    cdef Ancestor** link = &writer.ancestors
    cdef uint64_t path = <uint64_t>holder * ADDRESS_SCRAMBLER
    while link[0]:
        if unlikely(link[0].holder == holder):
            throw_circular(writer.vm, link[0], writer.innermost, key)
        link = &link[0].branches[path >> 63]
        path <<= 1
    return link


cdef int write_composite(JsonWriter* writer, Key key, Value value) except -1 nogil:
    cdef Object* holder = <Object*>value
    cdef Ancestor ancestor
    if holder.kind == KIND_BIGINT:
        throw_type_error(writer.vm, "Do not know how to serialize a BigInt")
    if holder.kind == KIND_RAW_JSON:
        return append_string(&writer.output, (<RawJson*>holder).text)
    check_recursion(writer.vm)
    cdef bint is_list = holder.kind == KIND_ARRAY or (holder.kind != KIND_OBJECT and is_array(writer.vm, value))
    cdef Ancestor** place = place_among_ancestors(writer, key, holder)
    append_unit(&writer.output, c'[' if is_list else c'{')
    ancestor.holder = holder
    ancestor.branches[0] = ancestor.branches[1] = NULL
    ancestor.parent, ancestor.key = writer.innermost, key
    place[0] = writer.innermost = &ancestor
    writer.depth += 1
    cdef bint any_written = write_elements(writer, holder) if is_list else write_properties(writer, holder)
    writer.depth -= 1
    place[0] = NULL
    writer.innermost = ancestor.parent
    if any_written and writer.gap.length:
        write_indentation(writer)
    return append_unit(&writer.output, c']' if is_list else c'}')


# The arguments

cdef bint wraps_number_or_string(Value value) noexcept nogil:
    return has_kind(value, KIND_NUMBER_OBJECT) or has_kind(value, KIND_STRING_OBJECT)


cdef Vector* read_allowed_keys(Isolate* vm, Object* replacer) except NULL nogil:
    cdef Array* names = new_array(vm)
    cdef Object* seen = new_object(vm, KIND_OBJECT, NULL)
    cdef int64_t length = length_of_array_like(vm, replacer), index
    cdef Value item
    cdef Key key
    for index in range(length):
        poll_isolate(vm, 1)
        item = get_index(vm, replacer, index)
        if is_string(item) or is_number(item) or wraps_number_or_string(item):
            key = string_key(vm, to_string(vm, item))
            if not has_own_property(vm, seen, key):
                create_data_property(vm, seen, key, TRUE)
                array_push(vm, names, key_to_value(vm, key))
    cdef Vector* result = new_checked_vector(vm, names.count, UNDEFINED)
    copy_values(vm, result, result.items, names.items, names.count)
    return result


cdef int read_gap(JsonWriter* writer, Value space) except -1 nogil:
    cdef double width = 0
    if wraps_number_or_string(space):
        space = unwrap(writer.vm, space)
    writer.gap = ascii_text("          ")
    if is_string(space):
        writer.gap = text_of(flatten(writer.vm, <String*>space))
        width = writer.gap.length
    elif is_number(space) and as_double(space) > 0:
        width = as_double(space)
    writer.gap.length = <uint32_t>min(width, <double>MAX_GAP)
    return 0


cdef Value stringify_json(Isolate* vm, Value value, Value replacer, Value space) except NULL nogil:
    cdef JsonWriter writer
    cdef Key empty = <Key>EMPTY_STRING
    cdef Object* wrapper = NULL
    memset(&writer, 0, sizeof(JsonWriter) - sizeof(StringBuilder))
    writer.vm = vm
    if is_callable(replacer):
        writer.replacer = replacer
        wrapper = new_plain_object(vm)
        add_property(vm, wrapper, empty, value, DEFAULT_ATTRIBUTES)
    elif is_object(replacer) and is_array(vm, replacer):
        writer.allowed_keys = read_allowed_keys(vm, <Object*>replacer)
    read_gap(&writer, space)
    value = value_to_write(&writer, wrapper, empty, value)
    if value == UNDEFINED:
        return UNDEFINED
    writer.earlier_parts = EMPTY_STRING
    start_string(&writer.output, vm)
    write_value(&writer, empty, value)
    return <Value>concatenate(vm, writer.earlier_parts, finish_string(&writer.output))
