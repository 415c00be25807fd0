"""The String constructor, and String exotic objects: https://tc39.es/ecma262/#sec-string-objects"""

from libc.stdint cimport int64_t, uint16_t, uint32_t

from jsengine.base.text cimport text_at
from jsengine.base.unicode cimport MAX_CODE_POINT
from jsengine.builtins.define cimport define_constructor, define_method
from jsengine.builtins.fundamental.symbol cimport symbol_descriptive_string
from jsengine.builtins.text.string_html cimport define_string_html_methods
from jsengine.builtins.text.string_iterator cimport iterate_string
from jsengine.builtins.text.string_patterns cimport define_string_pattern_methods
from jsengine.builtins.text.string_prototype cimport define_string_methods
from jsengine.builtins.text.string_unicode cimport define_string_unicode_methods
from jsengine.heap.core_cells_gen cimport Array, KIND_STRING_OBJECT, Key, Object, String, Symbol, Value, Wrapper
from jsengine.heap.value cimport (
    UNDEFINED, as_double, as_int, from_int, index_key, is_index_key, is_int, is_symbol, key_index,
)
from jsengine.objects.array cimport array_push, new_array, new_array_with_capacity
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.intrinsics_gen cimport STRING_CONSTRUCTOR, STRING_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate, set_intrinsic
from jsengine.objects.names_gen cimport NAME_length, NAME_raw
from jsengine.objects.property_table cimport ENUMERABLE
from jsengine.objects.string cimport flatten, text_of, unit_string
from jsengine.objects.string_builder cimport (
    StringBuilder, append_code_point, append_string, append_unit, finish_string, reserve_units, start_string,
)
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, ExoticMethods, data_descriptor, is_compatible_descriptor, ordinary_define_own_property, ordinary_delete,
    ordinary_get_own_property, ordinary_own_keys, register_exotic,
)
from jsengine.runtime.errors cimport throw_range_error
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport (
    new_wrapper, to_number, to_object, to_string, to_string_or_rope, to_uint32,
)
from jsengine.runtime.operations.properties cimport get_index, get_property, length_of_array_like


cdef Value construct_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string-constructor-string-value
    cdef Value value = args.values[0] if args.count else <Value>EMPTY_STRING
    if args.new_target == UNDEFINED:
        if is_symbol(value):
            return <Value>symbol_descriptive_string(vm, <Symbol*>value)
        return <Value>to_string_or_rope(vm, value)
    value = <Value>to_string(vm, value)
    return <Value>new_wrapper(vm, value, prototype_from_constructor(vm, args.new_target, STRING_PROTOTYPE))


cdef Value string_from_char_code(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.fromcharcode
    if args.count == 1 and is_int(args.values[0]):
        return <Value>unit_string(vm, <uint16_t>as_int(args.values[0]))
    cdef StringBuilder builder
    cdef size_t index
    cdef Value code
    start_string(&builder, vm)
    reserve_units(&builder, args.count, False)
    for index in range(args.count):
        code = args.values[index]
        append_unit(&builder, <uint16_t>(as_int(code) if is_int(code) else to_uint32(vm, code)))
    return <Value>finish_string(&builder)


cdef Value string_from_code_point(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.fromcodepoint
    cdef StringBuilder builder
    cdef size_t index
    cdef Value code
    start_string(&builder, vm)
    for index in range(args.count):
        code = to_number(vm, args.values[index])
        if not 0 <= as_double(code) <= MAX_CODE_POINT or as_double(code) != <uint32_t>as_double(code):
            return throw_range_error(vm, "Invalid code point %v", code)
        append_code_point(&builder, <uint32_t>as_double(code))
    return <Value>finish_string(&builder)


cdef Value string_raw(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.raw
    cdef Object* literals = to_object(vm, get_property(vm, to_object(vm, argument(args, 0)), NAME_raw))
    cdef int64_t count = length_of_array_like(vm, literals)
    cdef int64_t index
    cdef StringBuilder builder
    start_string(&builder, vm)
    for index in range(count):
        poll_isolate(vm, 1)
        append_string(&builder, to_string(vm, get_index(vm, literals, index)))
        if index + 1 < min(count, <int64_t>args.count):
            append_string(&builder, to_string(vm, args.values[index + 1]))
    return <Value>finish_string(&builder)


cdef inline String* wrapped_string(Object* wrapper) noexcept nogil:
    return <String*>(<Wrapper*>wrapper).primitive


cdef bint claims(Key key) noexcept nogil:
    return is_index_key(key) or key == NAME_length


cdef inline bint is_of_the_text(Object* wrapper, Key key) noexcept nogil:
    return key == NAME_length or (is_index_key(key) and key_index(key) < wrapped_string(wrapper).length)


cdef bint string_get_own_property(Isolate* vm, Object* wrapper, Key key, Descriptor* result) except -1 nogil:
    # https://tc39.es/ecma262/#sec-string-exotic-objects-getownproperty-p
    if not is_of_the_text(wrapper, key):
        return ordinary_get_own_property(vm, wrapper, key, result)
    cdef String* string = wrapped_string(wrapper)
    if key == NAME_length:
        result[0] = data_descriptor(from_int(string.length), 0)
    else:
        flatten(vm, string)
        result[0] = data_descriptor(<Value>unit_string(vm, text_at(text_of(string), key_index(key))), ENUMERABLE)
    return True


cdef bint string_define_own_property(Isolate* vm, Object* wrapper, Key key, Descriptor* descriptor) except -1 nogil:
    # https://tc39.es/ecma262/#sec-string-exotic-objects-defineownproperty-p-desc
    if not is_of_the_text(wrapper, key):
        return ordinary_define_own_property(vm, wrapper, key, descriptor)
    cdef Descriptor current
    string_get_own_property(vm, wrapper, key, &current)
    return is_compatible_descriptor(vm, False, descriptor, &current)


cdef bint string_delete(Isolate* vm, Object* wrapper, Key key) except -1 nogil:
    return not is_of_the_text(wrapper, key) and ordinary_delete(vm, wrapper, key)


cdef Array* string_own_keys(Isolate* vm, Object* wrapper) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string-exotic-objects-ownpropertykeys
    cdef Array* others = ordinary_own_keys(vm, wrapper, new_array(vm))
    cdef Array* keys = new_array_with_capacity(vm, <size_t>wrapped_string(wrapper).length + others.count + 1)
    cdef uint32_t index
    for index in range(wrapped_string(wrapper).length):
        poll_isolate(vm, 1)
        array_push(vm, keys, <Value>index_key(index))
    index = 0
    while index < others.count and is_index_key(<Key>others.items[index]):
        array_push(vm, keys, others.items[index])
        index += 1
    array_push(vm, keys, <Value>NAME_length)
    for index in range(index, others.count):
        array_push(vm, keys, others.items[index])
    return keys


cdef void register_string_objects() noexcept nogil:
    cdef ExoticMethods* methods = register_exotic(KIND_STRING_OBJECT)
    methods.claims = claims
    methods.get_own_property = string_get_own_property
    methods.define_own_property = string_define_own_property
    methods.delete = string_delete
    methods.own_keys = string_own_keys


register_string_objects()


cdef void install_string_constructor(Isolate* vm) noexcept nogil:
    cdef Object* prototype = <Object*>new_wrapper(vm, <Value>EMPTY_STRING, vm.realm.object_prototype)
    set_intrinsic(vm, STRING_PROTOTYPE, prototype)
    cdef Object* constructor = define_constructor(vm, STRING_CONSTRUCTOR, "String", construct_string, 1, prototype)
    define_method(vm, constructor, "fromCharCode", string_from_char_code, 1)
    define_method(vm, constructor, "fromCodePoint", string_from_code_point, 1)
    define_method(vm, constructor, "raw", string_raw, 1)
    define_string_methods(vm, prototype)
    define_string_pattern_methods(vm, prototype)
    define_string_unicode_methods(vm, prototype)
    define_string_html_methods(vm, prototype)
    define_method(vm, prototype, "[iterator]", iterate_string, 0)
