"""https://tc39.es/ecma402/#sec-abstract-operations"""

from libc.stdint cimport uint32_t
from libc.stdio cimport snprintf
from libc.string cimport strlen

from jsengine.base.language_tags cimport SUBTAG_TYPE, is_subtag
from jsengine.base.text cimport Text, ascii_text, text_compare, text_copy, text_equals
from jsengine.builtins.options cimport get_option
from jsengine.builtins.text.string_support cimport to_flat_string
from jsengine.heap.core_cells_gen cimport Array, Key, Object, String, Value
from jsengine.heap.value cimport UNDEFINED, as_double, from_bool, from_int, is_object, is_string
from jsengine.objects.array cimport array_push, copy_items, new_array, set_item
from jsengine.objects.atoms cimport intern_text, string_key, text_key
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.object cimport add_property
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.string cimport text_of
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean, to_number, to_object, to_string


cdef Value word(Isolate* vm, const char* characters) noexcept nogil:
    return <Value>intern_text(vm, ascii_text(characters))


cdef inline Text take_choice(const char** choices) noexcept nogil:
    cdef const char* start = choices[0]
    cdef uint32_t length = 0
    while start[length] > c' ':
        length += 1
    choices[0] = start + length + (start[length] != 0)
    return Text(start, length, False)


cdef Text choice_at(const char* choices, int index) noexcept nogil:
    for _ in range(index):
        take_choice(&choices)
    return take_choice(&choices)


cdef Value word_at(Isolate* vm, const char* choices, int index) noexcept nogil:
    return <Value>intern_text(vm, choice_at(choices, index))


cdef int word_index(Value value, const char* choices) noexcept nogil:
    cdef int index = 0
    cdef Text choice
    while choices[0] and is_string(value):
        choice = take_choice(&choices)
        if choice.length == (<String*>value).length and text_equals(choice, text_of(<String*>value)):
            return index
        index += 1
    return -1


cdef bint is_word(Value value, const char* characters) noexcept nogil:
    return word_index(value, characters) >= 0


cdef char* spell(Value value, char* out) noexcept nogil:
    text_copy(out, False, text_of(<String*>value))
    out[(<String*>value).length] = 0
    return out


cdef char* append_choice(char* out, const char* choices, int index) noexcept nogil:
    cdef Text choice = choice_at(choices, index)
    snprintf(out + strlen(out), choice.length + 1, "%s", <const char*>choice.data)
    return out


cdef Value require_options(Isolate* vm, Value options) except NULL nogil:
    if options != UNDEFINED and not is_object(options):
        return throw_type_error(vm, "Options must be an object, not %v", options)
    return options


cdef Value coerce_options(Isolate* vm, Value options) except NULL nogil:
    return options if options == UNDEFINED or is_object(options) else <Value>to_object(vm, options)


cdef Value to_word(Isolate* vm, Value given, Key name, const char* choices) except NULL nogil:
    cdef String* string = to_flat_string(vm, given)
    if word_index(<Value>string, choices) < 0:
        return throw_range_error(vm, "Value %t out of range for Intl options property %k", string, name)
    return <Value>string_key(vm, string)


cdef Value read_word(Isolate* vm, Value options, Key name, const char* choices, void* default) except NULL nogil:
    cdef Value given = get_option(vm, options, name)
    return <Value>default if given == UNDEFINED else to_word(vm, given, name, choices)


cdef int read_matcher(Isolate* vm, Value options, Key name, const char* other) except -1 nogil:
    cdef Value given = get_option(vm, options, name)
    if given != UNDEFINED:
        given = <Value>to_string(vm, given)
        if not text_equals(text_of(<String*>given), ascii_text("best fit")):
            to_word(vm, given, name, other)
    return 0


cdef Value read_flag(Isolate* vm, Value options, Key name) except NULL nogil:
    cdef Value given = get_option(vm, options, name)
    return given if given == UNDEFINED else from_bool(to_boolean(given))


cdef Value read_keyword(Isolate* vm, Value options, Key name) except NULL nogil:
    return to_keyword(vm, get_option(vm, options, name), name)


cdef Value to_keyword(Isolate* vm, Value given, Key name) except NULL nogil:
    if given == UNDEFINED:
        return given
    cdef String* string = to_string(vm, given)
    if not is_subtag(text_of(string), SUBTAG_TYPE):
        return throw_range_error(vm, "Invalid %k : %v", name, string)
    return <Value>intern_text(vm, text_of(string))


cdef Value to_count(Isolate* vm, Value given, Key name, int least, int most, Value default) except NULL nogil:
    if given == UNDEFINED:
        return default
    cdef double number = as_double(to_number(vm, given))
    if not least <= number <= most:
        return throw_range_error(vm, "%k value is out of range.", name)
    return from_int(<int>number)


cdef Value read_count(Isolate* vm, Value options, Key name, int least, int most, Value default) except NULL nogil:
    return to_count(vm, get_option(vm, options, name), name, least, most, default)


cdef int describe(Isolate* vm, Object* described, const void* values, const char* names) except -1 nogil:
    cdef const Value* value = <const Value*>values
    cdef Text name
    while names[0]:
        name = take_choice(&names)
        if value[0] != UNDEFINED:
            add_property(vm, described, text_key(vm, name), value[0], DEFAULT_ATTRIBUTES)
        value += 1
    return 0


cdef Array* word_array(Isolate* vm, const char* choices) except NULL nogil:
    cdef Array* words = new_array(vm)
    while choices[0]:
        array_push(vm, words, <Value>intern_text(vm, take_choice(&choices)))
    return words


cdef int insert_word(Isolate* vm, Array* words, const char* characters) except -1 nogil:
    cdef Value added = word(vm, characters)
    cdef uint32_t place = words.count
    while place and text_compare(text_of(<String*>words.items[place - 1]), text_of(<String*>added)) > 0:
        place -= 1
    if place == 0 or words.items[place - 1] != added:
        array_push(vm, words, added)
        copy_items(vm, words, place + 1, words.items + place, words.count - 1 - place)
        set_item(vm, words, place, added)
    return 0
