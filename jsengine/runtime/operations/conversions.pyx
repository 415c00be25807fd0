"""Type conversion. The strings of recently converted numbers are cached, so they keep their hashes and atoms."""

from libc.math cimport NAN, fmod, isfinite, isnan, trunc
from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t

from jsengine.base.number_text cimport NUMBER_TEXT_SIZE, format_integer, format_number, text_to_number
from jsengine.heap.core_cells_gen cimport (
    BigInt, KIND_BIGINT_OBJECT, KIND_BOOLEAN_OBJECT, KIND_NUMBER_OBJECT, KIND_STRING_OBJECT, KIND_SYMBOL_OBJECT, Key,
    Object, String, Value, Vector, Wrapper,
)
from jsengine.heap.value cimport (
    MAX_SAFE_INTEGER, NULL_VALUE, TRUE, UNDEFINED, as_double, as_int, from_int, from_int64, from_number, index_key,
    is_bigint, is_boolean, is_cell, is_index_key, is_int, is_nullish, is_number, is_object, is_string, is_symbol,
    key_index,
)
from jsengine.objects.atoms cimport LATIN1_STRINGS, intern_text, string_key
from jsengine.objects.intrinsics_gen cimport (
    BIGINT_PROTOTYPE, BOOLEAN_PROTOTYPE, NUMBER_PROTOTYPE, ROOT_NUMBER_STRINGS, STRING_PROTOTYPE, SYMBOL_PROTOTYPE,
)
from jsengine.objects.isolate cimport Isolate, get_root, intrinsic, poll_isolate, set_root, store
from jsengine.objects.names_gen cimport (
    NAME_default, NAME_false, NAME_null, NAME_number, NAME_string, NAME_toString, NAME_true, NAME_undefined,
    NAME_valueOf, SYMBOL_toPrimitive,
)
from jsengine.objects.object cimport is_callable, new_object
from jsengine.objects.string cimport flatten, new_latin1_string, text_of
from jsengine.objects.vector cimport new_old_vector
from jsengine.runtime.errors cimport throw_range_error, throw_type_error
from jsengine.runtime.operations.bigint cimport bigint_to_string
from jsengine.runtime.operations.calls cimport call0, call1
from jsengine.runtime.operations.properties cimport get_method, get_property

cdef enum:
    NUMBER_STRING_PAIRS = 256


cdef int32_t huge_double_to_int32(double number) noexcept nogil:
    return <int32_t><int64_t>fmod(number, 4294967296.0) if isfinite(number) else 0


cdef Value ordinary_to_primitive(Isolate* vm, Object* source, PreferredType preferred) except NULL nogil:
    # https://tc39.es/ecma262/#sec-ordinarytoprimitive
    cdef Value result
    cdef int attempt
    for attempt in range(2):
        result = get_property(vm, source, NAME_toString if attempt == (preferred != PREFER_STRING) else NAME_valueOf)
        if is_callable(result):
            result = call0(vm, result, <Value>source)
            if not is_object(result):
                return result
    return throw_type_error(vm, "Cannot convert object to primitive value")


cdef Value to_primitive(Isolate* vm, Value value, PreferredType preferred) except NULL nogil:
    # https://tc39.es/ecma262/#sec-toprimitive
    if not is_object(value):
        return value
    cdef Value method = get_method(vm, value, SYMBOL_toPrimitive)
    if method == UNDEFINED:
        return ordinary_to_primitive(vm, <Object*>value, preferred)
    cdef Key hint = NAME_string if preferred == PREFER_STRING else NAME_number
    value = call1(vm, method, value, <Value>(NAME_default if preferred == PREFER_DEFAULT else hint))
    if is_object(value):
        throw_type_error(vm, "Cannot convert object to primitive value")
    return value


cdef Value non_number_to_number(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-tonumber
    cdef double number
    if not is_cell(value):
        return from_number(NAN) if value == UNDEFINED else from_int(value == TRUE)
    if is_string(value):
        flatten(vm, <String*>value)
        poll_isolate(vm, (<String*>value).length >> 5)
        text_to_number(&vm.heap.limits, text_of(<String*>value), &number)
        return from_number(number)
    if is_object(value):
        return to_number(vm, to_primitive(vm, value, PREFER_NUMBER))
    return throw_type_error(vm, "Cannot convert a %s value to a number", "Symbol" if is_symbol(value) else "BigInt")


cdef Value to_numeric(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-tonumeric
    value = to_primitive(vm, value, PREFER_NUMBER)
    return value if is_bigint(value) else to_number(vm, value)


cdef Value to_integer_or_infinity(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-tointegerorinfinity
    if is_int(value):
        return value
    cdef double number = as_double(to_number(vm, value))
    return from_int(0) if isnan(number) else from_number(trunc(number) + 0.0)


cdef int64_t to_uint32(Isolate* vm, Value value) except -1 nogil:
    # https://tc39.es/ecma262/#sec-touint32
    if is_int(value):
        return <uint32_t>as_int(value)
    return <uint32_t>double_to_int32(as_double(to_number(vm, value)))


cdef int64_t to_length(Isolate* vm, Value value) except -1 nogil:
    # https://tc39.es/ecma262/#sec-tolength
    if is_int(value):
        return max(as_int(value), 0)
    cdef double length = as_double(to_integer_or_infinity(vm, value))
    return <int64_t>min(max(length, 0.0), <double>MAX_SAFE_INTEGER)


cdef int64_t to_index(Isolate* vm, Value value, const char* message) except -1 nogil:
    # https://tc39.es/ecma262/#sec-toindex
    if is_int(value) and as_int(value) >= 0:
        return as_int(value)
    value = to_integer_or_infinity(vm, value)
    if not 0 <= as_double(value) <= MAX_SAFE_INTEGER:
        throw_range_error(vm, message, value)
    return <int64_t>as_double(value)


cdef int64_t to_relative_index(Isolate* vm, Value value, int64_t length, int64_t default) except -1 nogil:
    if value == UNDEFINED:
        return default
    if is_int(value):
        return max(length + as_int(value), 0) if as_int(value) < 0 else min(<int64_t>as_int(value), length)
    cdef double index = as_double(to_integer_or_infinity(vm, value))
    return <int64_t>(max(length + index, 0.0) if index < 0 else min(index, <double>length))


cdef String* number_to_string(Isolate* vm, Value number) noexcept nogil:
    if is_int(number) and 0 <= as_int(number) <= 9:
        return LATIN1_STRINGS[c'0' + as_int(number)]
    cdef Vector* cache = <Vector*>get_root(vm, ROOT_NUMBER_STRINGS)
    if cache == NULL:
        cache = new_old_vector(vm, NUMBER_STRING_PAIRS * 2)
        set_root(vm, ROOT_NUMBER_STRINGS, cache)
    cdef Value* pair = &cache.items[(<uint64_t>number ^ <uint64_t>number >> 43) % NUMBER_STRING_PAIRS * 2]
    cdef char[NUMBER_TEXT_SIZE] text
    cdef size_t length
    if pair[0] != number:
        length = format_integer(as_int(number), text) if is_int(number) else format_number(as_double(number), text)
        pair[0] = number
        store(vm, cache, &pair[1], new_latin1_string(vm, text, length))
    return <String*>pair[1]


cdef String* to_string_or_rope(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-tostring
    if is_string(value):
        return <String*>value
    if is_number(value):
        return number_to_string(vm, value)
    if is_boolean(value):
        return <String*>(NAME_true if value == TRUE else NAME_false)
    if not is_cell(value):
        return <String*>(NAME_null if value == NULL_VALUE else NAME_undefined)
    if is_bigint(value):
        return bigint_to_string(vm, <BigInt*>value, 10)
    if is_symbol(value):
        throw_type_error(vm, "Cannot convert a Symbol value to a string")
    return to_string_or_rope(vm, to_primitive(vm, value, PREFER_STRING))


cdef String* to_string(Isolate* vm, Value value) except NULL nogil:
    return flatten(vm, <String*>value if is_string(value) else to_string_or_rope(vm, value))


cdef Object* primitive_prototype(Isolate* vm, Value primitive) noexcept nogil:
    if is_string(primitive):
        return intrinsic(vm, STRING_PROTOTYPE)
    if is_cell(primitive):
        return intrinsic(vm, SYMBOL_PROTOTYPE if is_symbol(primitive) else BIGINT_PROTOTYPE)
    return intrinsic(vm, NUMBER_PROTOTYPE if is_number(primitive) else BOOLEAN_PROTOTYPE)


cdef Wrapper* new_wrapper(Isolate* vm, Value primitive, Object* prototype) noexcept nogil:
    cdef int kind = KIND_NUMBER_OBJECT if is_number(primitive) else KIND_BOOLEAN_OBJECT
    if is_string(primitive):
        kind = KIND_STRING_OBJECT
    elif is_cell(primitive):
        kind = KIND_SYMBOL_OBJECT if is_symbol(primitive) else KIND_BIGINT_OBJECT
    cdef Wrapper* wrapper = <Wrapper*>new_object(vm, kind, prototype)
    wrapper.primitive = primitive
    return wrapper


cdef Object* to_object(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-toobject
    if is_object(value):
        return <Object*>value
    if is_nullish(value):
        throw_type_error(vm, "Cannot convert undefined or null to object")
    if is_string(value):
        flatten(vm, <String*>value)
    return <Object*>new_wrapper(vm, value, primitive_prototype(vm, value))


cdef Key to_key(Isolate* vm, Value value) except NULL nogil:
    # https://tc39.es/ecma262/#sec-topropertykey
    if is_string(value):
        return string_key(vm, <String*>value)
    if is_int(value) and as_int(value) >= 0:
        return index_key(as_int(value))
    if is_number(value) and 0 <= as_double(value) < UINT32_MAX and as_double(value) == <uint32_t>as_double(value):
        return index_key(<uint32_t>as_double(value))
    value = to_primitive(vm, value, PREFER_STRING)
    return <Key>value if is_symbol(value) else string_key(vm, to_string(vm, value))


cdef Key integer_key(Isolate* vm, int64_t index) noexcept nogil:
    if 0 <= index < <int64_t>UINT32_MAX:
        return index_key(index)
    return <Key>intern_text(vm, text_of(number_to_string(vm, from_int64(index))))


cdef Value key_to_value(Isolate* vm, Key key) noexcept nogil:
    return <Value>number_to_string(vm, from_int64(key_index(key))) if is_index_key(key) else <Value>key
