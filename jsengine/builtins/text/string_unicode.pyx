"""Case conversion, normalization and well-formedness."""

from libc.stdint cimport UINT64_MAX, int32_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.base.buffer cimport Buffer, buffer_free, buffer_init
from jsengine.base.text cimport Text, is_lead_surrogate, is_trail_surrogate, text_code_point_at, text_copy
from jsengine.base.text_search cimport poll_text, text_is_ascii
from jsengine.base.unicode_text cimport FORM_COMPATIBLE, FORM_COMPOSED, convert_text_case, normalize_text
from jsengine.builtins.define cimport define_method, variant_of
from jsengine.builtins.intl.case_mapping cimport convert_case_in_locale
from jsengine.builtins.intl.collator cimport string_locale_compare
from jsengine.builtins.text.string_support cimport this_string
from jsengine.heap.core_cells_gen cimport Key, Object, String, Value
from jsengine.heap.value cimport UNDEFINED, from_bool
from jsengine.objects.atoms cimport string_key
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.names_gen cimport NAME_NFC, NAME_NFD, NAME_NFKC, NAME_NFKD
from jsengine.objects.string cimport allocate_string, new_string, text_of, unit_string
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.conversions cimport to_string

cdef enum:
    TO_LOWER
    TO_UPPER

cdef enum:
    REPLACEMENT_CHARACTER = 0xFFFD
    ASCII_CASE_BIT = 0x20
    LETTER_COUNT = 26


cdef inline uint64_t case_bits(uint64_t word, uint8_t first_letter) noexcept nogil:
    """The bit to flip in each ASCII byte that is one of the letters. The sums say which bounds it has reached."""
    cdef uint64_t ones = UINT64_MAX // 0xFF
    cdef uint64_t reached = (word + ones * (0x80 - first_letter)) ^ (word + ones * (0x80 - LETTER_COUNT - first_letter))
    return reached >> 2 & ones * <int>ASCII_CASE_BIT


cdef String* convert_ascii_case(Isolate* vm, String* string, uint8_t first_letter) except NULL nogil:
    cdef const uint8_t* source = <const uint8_t*>string.data
    cdef size_t length = string.length, index = 0
    cdef uint64_t word
    while index + sizeof(word) <= length:
        memcpy(&word, source + index, sizeof(word))
        if case_bits(word, first_letter):
            break
        index += sizeof(word)
    while index < length and <uint8_t>(source[index] - first_letter) >= LETTER_COUNT:
        index += 1
    if index == length:
        return string
    if length == 1:
        return unit_string(vm, source[0] ^ ASCII_CASE_BIT)
    cdef String* result = allocate_string(vm, length, False)
    cdef uint8_t* destination = <uint8_t*>result.data
    for index in range(length // sizeof(word)):
        memcpy(&word, source + index * sizeof(word), sizeof(word))
        word ^= case_bits(word, first_letter)
        memcpy(destination + index * sizeof(word), &word, sizeof(word))
    for index in range(length - length % sizeof(word), length):
        destination[index] = source[index] ^ (<uint8_t>(source[index] - first_letter) < LETTER_COUNT) * ASCII_CASE_BIT
    return result


cdef inline Value convert_string_case(Isolate* vm, String* string, bint to_upper) except NULL nogil:
    poll_text(&vm.heap.limits, string.length)
    if not string.wide and text_is_ascii(text_of(string)):
        return <Value>convert_ascii_case(vm, string, c'a' if to_upper else c'A')
    cdef Text converted
    cdef Buffer buffer
    buffer_init(&buffer, &vm.heap.limits)
    try:
        convert_text_case(text_of(string), to_upper, &buffer, &converted)
        return <Value>new_string(vm, converted)
    finally:
        buffer_free(&buffer)


cdef Value convert_case(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.tolowercase
    return convert_string_case(vm, this_string(vm, args), variant_of(args) == TO_UPPER)


cdef Value convert_locale_case(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sup-string.prototype.tolocalelowercase
    cdef String* string = this_string(vm, args)
    cdef Value converted = convert_case_in_locale(vm, string, argument(args, 0), variant_of(args) == TO_UPPER)
    return converted if converted != UNDEFINED else convert_string_case(vm, string, variant_of(args) == TO_UPPER)


cdef int to_normal_form(Isolate* vm, Value value) except -1 nogil:
    cdef Key name = NAME_NFC if value == UNDEFINED else string_key(vm, to_string(vm, value))
    if name != NAME_NFC and name != NAME_NFD and name != NAME_NFKC and name != NAME_NFKD:
        throw_range_error(vm, "The normalization form should be one of NFC, NFD, NFKC, NFKD.")
    cdef int form = FORM_COMPOSED if name == NAME_NFC or name == NAME_NFKC else 0
    return form | FORM_COMPATIBLE if name == NAME_NFKC or name == NAME_NFKD else form


cdef Value string_normalize(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.normalize
    cdef String* string = this_string(vm, args)
    cdef int form = to_normal_form(vm, argument(args, 0))
    poll_text(&vm.heap.limits, string.length)
    if (form == FORM_COMPOSED and not string.wide) or text_is_ascii(text_of(string)):
        return <Value>string
    cdef Text normalized
    cdef Buffer buffer
    buffer_init(&buffer, &vm.heap.limits)
    try:
        normalize_text(text_of(string), form, &buffer, &normalized)
        return <Value>new_string(vm, normalized)
    finally:
        buffer_free(&buffer)


cdef int32_t find_lone_surrogate(Isolate* vm, Text text, uint32_t index) except -1 nogil:
    """The length if there is none."""
    cdef uint32_t code_point
    while text.wide and index < text.length:
        poll_isolate(vm, 1)
        code_point = text_code_point_at(text, index)
        if is_lead_surrogate(code_point) or is_trail_surrogate(code_point):
            return index
        index += 1 + (code_point > 0xFFFF)
    return text.length


cdef Value string_is_well_formed(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.iswellformed
    cdef String* string = this_string(vm, args)
    return from_bool(find_lone_surrogate(vm, text_of(string), 0) == string.length)


cdef Value string_to_well_formed(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.towellformed
    cdef String* string = this_string(vm, args)
    cdef uint32_t index = find_lone_surrogate(vm, text_of(string), 0)
    if index == string.length:
        return <Value>string
    cdef String* result = allocate_string(vm, string.length, True)
    text_copy(result.data, True, text_of(string))
    while index < string.length:
        (<uint16_t*>result.data)[index] = REPLACEMENT_CHARACTER
        index = find_lone_surrogate(vm, text_of(string), index + 1)
    return <Value>result


cdef void define_string_unicode_methods(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "isWellFormed", string_is_well_formed, 0)
    define_method(vm, prototype, "localeCompare", string_locale_compare, 1)
    define_method(vm, prototype, "normalize", string_normalize, 0)
    define_method(vm, prototype, "toLocaleLowerCase", convert_locale_case, 0).variant = TO_LOWER
    define_method(vm, prototype, "toLocaleUpperCase", convert_locale_case, 0).variant = TO_UPPER
    define_method(vm, prototype, "toLowerCase", convert_case, 0).variant = TO_LOWER
    define_method(vm, prototype, "toUpperCase", convert_case, 0).variant = TO_UPPER
    define_method(vm, prototype, "toWellFormed", string_to_well_formed, 0)
