"""Object.prototype: https://tc39.es/ecma262/#sec-properties-of-the-object-prototype-object"""

from jsengine.builtins.define cimport define_accessor, define_method, variant_of
from jsengine.builtins.fundamental.object_constructor cimport set_prototype_or_throw
from jsengine.heap.arguments_cells_gen cimport KIND_MAPPED_ARGUMENTS
from jsengine.heap.core_cells_gen cimport (
    Cell, KIND_ARGUMENTS, KIND_BOOLEAN_OBJECT, KIND_ERROR, KIND_NUMBER_OBJECT, KIND_OBJECT, KIND_STRING,
    KIND_STRING_OBJECT, Key, NativeFunction, Object, Value,
)
from jsengine.heap.numbers_cells_gen cimport KIND_DATE
from jsengine.heap.text_cells_gen cimport KIND_REGEXP
from jsengine.heap.value cimport (
    FALSE, NULL_VALUE, UNDEFINED, from_bool, is_boolean, is_nullish, is_number, is_object, is_string,
)
from jsengine.objects.atoms cimport permanent_name
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.names_gen cimport NAME_toString, SYMBOL_toStringTag
from jsengine.objects.object cimport is_callable
from jsengine.objects.property_table cimport CONFIGURABLE, ENUMERABLE
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, get_own_property, get_prototype_of, is_accessor_descriptor,
)
from jsengine.runtime.errors cimport format_message, throw_type_error
from jsengine.runtime.operations.calls cimport invoke_method
from jsengine.runtime.operations.conversions cimport to_key, to_object
from jsengine.runtime.operations.operators cimport inherits_from
from jsengine.runtime.operations.properties cimport (
    define_property_or_throw, get_value_property, has_own_property, is_array,
)

cdef enum AccessorHalf:
    GETTER_HALF
    SETTER_HALF

cdef Key UNDEFINED_TAG = permanent_name("[object Undefined]")
cdef Key NULL_TAG = permanent_name("[object Null]")
cdef Key OBJECT_TAG = permanent_name("[object Object]")
cdef Key ARRAY_TAG = permanent_name("[object Array]")
cdef Key ARGUMENTS_TAG = permanent_name("[object Arguments]")
cdef Key FUNCTION_TAG = permanent_name("[object Function]")
cdef Key ERROR_TAG = permanent_name("[object Error]")
cdef Key BOOLEAN_TAG = permanent_name("[object Boolean]")
cdef Key NUMBER_TAG = permanent_name("[object Number]")
cdef Key STRING_TAG = permanent_name("[object String]")
cdef Key DATE_TAG = permanent_name("[object Date]")
cdef Key REGEXP_TAG = permanent_name("[object RegExp]")


cdef Value object_prototype_has_own_property(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.hasownproperty
    cdef Key key = to_key(vm, argument(args, 0))
    return from_bool(has_own_property(vm, to_object(vm, args.this), key))


cdef Value is_prototype_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.isprototypeof
    if not is_object(argument(args, 0)):
        return FALSE
    return from_bool(inherits_from(vm, <Object*>args.values[0], to_object(vm, args.this)))


cdef Value property_is_enumerable(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable
    cdef Key key = to_key(vm, argument(args, 0))
    cdef Descriptor descriptor
    if not get_own_property(vm, to_object(vm, args.this), key, &descriptor):
        return FALSE
    return from_bool(descriptor.attributes & ENUMERABLE)


cdef Value to_locale_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.tolocalestring
    return invoke_method(vm, args.this, NAME_toString, NULL, 0)


cdef Key builtin_tag(Isolate* vm, Value value) except NULL nogil:
    if is_number(value):
        return NUMBER_TAG
    if is_boolean(value):
        return BOOLEAN_TAG
    cdef int kind = (<Cell*>value).kind
    if kind == KIND_OBJECT:
        return OBJECT_TAG
    if kind in (KIND_STRING, KIND_STRING_OBJECT):
        return STRING_TAG
    if kind in (KIND_ARGUMENTS, KIND_MAPPED_ARGUMENTS):
        return ARGUMENTS_TAG
    if kind == KIND_ERROR:
        return ERROR_TAG
    if kind == KIND_BOOLEAN_OBJECT:
        return BOOLEAN_TAG
    if kind == KIND_NUMBER_OBJECT:
        return NUMBER_TAG
    if kind == KIND_DATE:
        return DATE_TAG
    if kind == KIND_REGEXP:
        return REGEXP_TAG
    if is_array(vm, value):
        return ARRAY_TAG
    return FUNCTION_TAG if is_callable(value) else OBJECT_TAG


cdef Value tagged_string_of(Isolate* vm, Value value) except NULL nogil:
    if is_nullish(value):
        return <Value>(UNDEFINED_TAG if value == UNDEFINED else NULL_TAG)
    cdef Key fallback = builtin_tag(vm, value)
    cdef Value tag = get_value_property(vm, value, SYMBOL_toStringTag)
    if not is_string(tag):
        return <Value>fallback
    return <Value>format_message(vm, "[object %t]", tag, NULL)


cdef Value object_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.tostring
    return tagged_string_of(vm, args.this)


cdef Value value_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.valueof
    return <Value>to_object(vm, args.this)


cdef Value get_proto(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-object.prototype.__proto__
    return get_prototype_of(vm, to_object(vm, args.this))


cdef Value set_proto(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-set-object.prototype.__proto__
    cdef Value prototype = argument(args, 0)
    if is_nullish(args.this):
        return throw_type_error(vm, "set Object.prototype.__proto__ called on null or undefined")
    if is_object(args.this) and (prototype == NULL_VALUE or is_object(prototype)):
        set_prototype_or_throw(vm, <Object*>args.this, prototype)
    return UNDEFINED


cdef Value define_accessor_half(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__
    cdef Object* target = to_object(vm, args.this)
    cdef Descriptor descriptor = Descriptor(NULL, NULL, NULL, ENUMERABLE | CONFIGURABLE, ENUMERABLE | CONFIGURABLE)
    if not is_callable(argument(args, 1)):
        return throw_type_error(vm, "Object.prototype.%k: Expecting function", (<NativeFunction*>args.callee).name)
    if variant_of(args) == GETTER_HALF:
        descriptor.getter = args.values[1]
    else:
        descriptor.setter = args.values[1]
    define_property_or_throw(vm, target, to_key(vm, args.values[0]), &descriptor)
    return UNDEFINED


cdef Value lookup_accessor_half(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__
    cdef Value holder = <Value>to_object(vm, args.this)
    cdef Key key = to_key(vm, argument(args, 0))
    cdef Descriptor descriptor
    while not get_own_property(vm, <Object*>holder, key, &descriptor):
        poll_isolate(vm, 1)
        holder = get_prototype_of(vm, <Object*>holder)
        if holder == NULL_VALUE:
            return UNDEFINED
    if not is_accessor_descriptor(&descriptor):
        return UNDEFINED
    return descriptor.getter if variant_of(args) == GETTER_HALF else descriptor.setter


cdef void define_object_prototype(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "__defineGetter__", define_accessor_half, 2).variant = GETTER_HALF
    define_method(vm, prototype, "__defineSetter__", define_accessor_half, 2).variant = SETTER_HALF
    define_method(vm, prototype, "hasOwnProperty", object_prototype_has_own_property, 1)
    define_method(vm, prototype, "__lookupGetter__", lookup_accessor_half, 1).variant = GETTER_HALF
    define_method(vm, prototype, "__lookupSetter__", lookup_accessor_half, 1).variant = SETTER_HALF
    define_method(vm, prototype, "isPrototypeOf", is_prototype_of, 1)
    define_method(vm, prototype, "propertyIsEnumerable", property_is_enumerable, 1)
    define_method(vm, prototype, "toString", object_to_string, 0)
    define_method(vm, prototype, "valueOf", value_of, 0)
    define_accessor(vm, prototype, "__proto__", get_proto, set_proto)
    define_method(vm, prototype, "toLocaleString", to_locale_string, 0)
