"""Reflect: https://tc39.es/ecma262/#sec-reflect-object"""

from jsengine.builtins.define cimport define_intrinsic_object, define_method
from jsengine.builtins.fundamental.function_constructor cimport call_with_array_like, private_argument_list
from jsengine.builtins.fundamental.object_constructor cimport (
    STRING_KEYS, SYMBOL_KEYS, own_key_values, require_prototype_value,
)
from jsengine.heap.core_cells_gen cimport Array, Key, NativeFunction, Object, Value
from jsengine.heap.value cimport from_bool, is_object
from jsengine.objects.intrinsics_gen cimport REFLECT_OBJECT
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.object cimport is_callable, is_constructor
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, define_own_property, delete_property, get_prototype_of, get_with_receiver, has_property, is_extensible,
    prevent_extensions, set_prototype_of, set_with_receiver,
)
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport construct
from jsengine.runtime.operations.conversions cimport to_key
from jsengine.runtime.operations.descriptors cimport describe_own_property, to_property_descriptor
from jsengine.runtime.operations.properties cimport get_property


cdef inline Object* target_of(Isolate* vm, Arguments* args) except NULL nogil:
    if not is_object(argument(args, 0)):
        throw_type_error(vm, "Reflect.%k called on non-object", (<NativeFunction*>args.callee).name)
    return <Object*>args.values[0]


cdef Value reflect_apply(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.apply
    if not is_callable(argument(args, 0)):
        return throw_type_error(vm, "%v is not a function", argument(args, 0))
    return call_with_array_like(vm, args.values[0], argument(args, 1), argument(args, 2))


cdef Value reflect_construct(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.construct
    cdef Value target = argument(args, 0)
    cdef Value new_target = args.values[2] if args.count > 2 else target
    if not is_constructor(target) or not is_constructor(new_target):
        return throw_type_error(vm, "%v is not a constructor", new_target if is_constructor(target) else target)
    cdef Array* given = private_argument_list(vm, argument(args, 1))
    return <Value>construct(vm, target, new_target, given.items, given.count)


cdef Value reflect_define_property(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.defineproperty
    cdef Object* target = target_of(vm, args)
    cdef Key key = to_key(vm, argument(args, 1))
    cdef Descriptor descriptor
    to_property_descriptor(vm, argument(args, 2), &descriptor)
    return from_bool(define_own_property(vm, target, key, &descriptor))


cdef Value reflect_delete_property(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.deleteproperty
    cdef Object* target = target_of(vm, args)
    return from_bool(delete_property(vm, target, to_key(vm, argument(args, 1))))


cdef Value reflect_get(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.get
    cdef Object* target = target_of(vm, args)
    cdef Key key = to_key(vm, argument(args, 1))
    return get_with_receiver(vm, target, key, args.values[2]) if args.count > 2 else get_property(vm, target, key)


cdef Value reflect_get_own_property_descriptor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor
    cdef Object* target = target_of(vm, args)
    return describe_own_property(vm, target, to_key(vm, argument(args, 1)))


cdef Value reflect_get_prototype_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.getprototypeof
    return get_prototype_of(vm, target_of(vm, args))


cdef Value reflect_has(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.has
    cdef Object* target = target_of(vm, args)
    return from_bool(has_property(vm, target, to_key(vm, argument(args, 1))))


cdef Value reflect_is_extensible(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.isextensible
    return from_bool(is_extensible(vm, target_of(vm, args)))


cdef Value reflect_own_keys(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.ownkeys
    return <Value>own_key_values(vm, target_of(vm, args), STRING_KEYS | SYMBOL_KEYS)


cdef Value reflect_prevent_extensions(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.preventextensions
    return from_bool(prevent_extensions(vm, target_of(vm, args)))


cdef Value reflect_set(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.set
    cdef Object* target = target_of(vm, args)
    cdef Key key = to_key(vm, argument(args, 1))
    cdef Value receiver = args.values[3] if args.count > 3 else <Value>target
    return from_bool(set_with_receiver(vm, target, key, argument(args, 2), receiver))


cdef Value reflect_set_prototype_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-reflect.setprototypeof
    cdef Object* target = target_of(vm, args)
    require_prototype_value(vm, argument(args, 1))
    return from_bool(set_prototype_of(vm, target, args.values[1]))


cdef void install_reflect(Isolate* vm) noexcept nogil:
    cdef Object* reflect = define_intrinsic_object(vm, REFLECT_OBJECT, "Reflect")
    define_method(vm, reflect, "defineProperty", reflect_define_property, 3)
    define_method(vm, reflect, "deleteProperty", reflect_delete_property, 2)
    define_method(vm, reflect, "apply", reflect_apply, 3)
    define_method(vm, reflect, "construct", reflect_construct, 2)
    define_method(vm, reflect, "get", reflect_get, 2)
    define_method(vm, reflect, "getOwnPropertyDescriptor", reflect_get_own_property_descriptor, 2)
    define_method(vm, reflect, "getPrototypeOf", reflect_get_prototype_of, 1)
    define_method(vm, reflect, "has", reflect_has, 2)
    define_method(vm, reflect, "isExtensible", reflect_is_extensible, 1)
    define_method(vm, reflect, "ownKeys", reflect_own_keys, 1)
    define_method(vm, reflect, "preventExtensions", reflect_prevent_extensions, 1)
    define_method(vm, reflect, "set", reflect_set, 3)
    define_method(vm, reflect, "setPrototypeOf", reflect_set_prototype_of, 2)
