"""The internal methods of proxies: https://tc39.es/ecma262/#sec-proxy-object-internal-methods-and-internal-slots

Each method reads the target and handler once, since a trap may revoke the proxy, and checks the stack, since a
target may be a proxy in turn.
"""

from libc.stdint cimport int64_t, uint32_t

from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, KIND_PROXY, Key, Object, Proxy, Value
from jsengine.heap.value cimport NULL_VALUE, TRUE, UNDEFINED, from_bool, is_object, is_string, is_symbol
from jsengine.objects.array cimport array_push, new_array, new_array_from_values
from jsengine.objects.isolate cimport Arguments, Isolate, check_recursion, poll_isolate
from jsengine.objects.names_gen cimport (
    NAME_apply, NAME_construct, NAME_defineProperty, NAME_deleteProperty, NAME_get, NAME_getOwnPropertyDescriptor,
    NAME_getPrototypeOf, NAME_has, NAME_isExtensible, NAME_ownKeys, NAME_preventExtensions, NAME_set,
    NAME_setPrototypeOf,
)
from jsengine.objects.object cimport OBJECT_CALLABLE, OBJECT_CONSTRUCTOR, new_object
from jsengine.objects.property_table cimport CONFIGURABLE, WRITABLE
from jsengine.objects.shape cimport SHAPE_NOT_EXTENSIBLE
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, ExoticMethods, define_own_property, delete_property, get_own_property, get_prototype_of,
    get_with_receiver, has_property, is_compatible_descriptor, is_extensible, own_keys, prevent_extensions,
    register_exotic, set_prototype_of, set_with_receiver,
)
from jsengine.runtime.errors cimport format_message, throw_type_error
from jsengine.runtime.operations.calls cimport call_function, construct
from jsengine.runtime.operations.conversions cimport key_to_value, to_boolean, to_key
from jsengine.runtime.operations.descriptors cimport (
    complete_property_descriptor, from_property_descriptor, to_property_descriptor,
)
from jsengine.runtime.operations.enumeration cimport has_simple_properties
from jsengine.runtime.operations.operators cimport same_value
from jsengine.runtime.operations.properties cimport (
    create_data_property, get_index, get_method, has_own_property, length_of_array_like,
)

cdef struct Trap:
    Key name
    Value function  # undefined if the handler has none
    Object* target
    Value handler


cdef inline int find_trap(Isolate* vm, Object* proxy, Key name, Trap* trap) except -1 nogil:
    check_recursion(vm)
    poll_isolate(vm, 1)
    trap.name = name
    trap.target = (<Proxy*>proxy).target
    trap.handler = <Value>(<Proxy*>proxy).handler
    if trap.target == NULL:
        throw_type_error(vm, "Cannot perform '%k' on a proxy that has been revoked", name)
    trap.function = get_method(vm, trap.handler, name)
    return 0


cdef inline Value call_trap(Isolate* vm, Trap* trap, size_t count, Value a, Value b, Value c) except NULL nogil:
    """Passes the target, and then `count` of the rest."""
    cdef Value[4] passed = [<Value>trap.target, a, b, c]
    return call_function(vm, trap.function, trap.handler, passed, 1 + count)


cdef int violate(Isolate* vm, Trap* trap, const char* complaint, Key key) except -1 nogil:
    """Always fails. The complaint may have a %k for the key."""
    throw_type_error(vm, "'%k' on proxy: %t", trap.name, format_message(vm, complaint, key, NULL))


cdef Value proxy_get_prototype_of(Isolate* vm, Object* proxy) except NULL nogil:
    cdef Trap trap
    find_trap(vm, proxy, NAME_getPrototypeOf, &trap)
    if trap.function == UNDEFINED:
        return get_prototype_of(vm, trap.target)
    cdef Value prototype = call_trap(vm, &trap, 0, NULL, NULL, NULL)
    if prototype != NULL_VALUE and not is_object(prototype):
        violate(vm, &trap, "trap returned neither object nor null", NULL)
    if not is_extensible(vm, trap.target) and get_prototype_of(vm, trap.target) != prototype:
        violate(vm, &trap, "proxy target is non-extensible but the trap did not return its actual prototype", NULL)
    return prototype


cdef bint proxy_set_prototype_of(Isolate* vm, Object* proxy, Value prototype) except -1 nogil:
    cdef Trap trap
    find_trap(vm, proxy, NAME_setPrototypeOf, &trap)
    if trap.function == UNDEFINED:
        return set_prototype_of(vm, trap.target, prototype)
    if not to_boolean(call_trap(vm, &trap, 1, prototype, NULL, NULL)):
        return False
    if not is_extensible(vm, trap.target) and get_prototype_of(vm, trap.target) != prototype:
        violate(vm, &trap, "trap returned truish for a new prototype of a non-extensible target", NULL)
    return True


cdef bint proxy_is_extensible(Isolate* vm, Object* proxy) except -1 nogil:
    cdef Trap trap
    find_trap(vm, proxy, NAME_isExtensible, &trap)
    if trap.function == UNDEFINED:
        return is_extensible(vm, trap.target)
    cdef Value answer = from_bool(to_boolean(call_trap(vm, &trap, 0, NULL, NULL, NULL)))
    if answer != from_bool(is_extensible(vm, trap.target)):
        violate(vm, &trap, "trap result does not reflect extensibility of proxy target", NULL)
    return answer == TRUE


cdef bint proxy_prevent_extensions(Isolate* vm, Object* proxy) except -1 nogil:
    cdef Trap trap
    find_trap(vm, proxy, NAME_preventExtensions, &trap)
    if trap.function == UNDEFINED:
        return prevent_extensions(vm, trap.target)
    if not to_boolean(call_trap(vm, &trap, 0, NULL, NULL, NULL)):
        return False
    if is_extensible(vm, trap.target):
        violate(vm, &trap, "trap returned truish but the proxy target is extensible", NULL)
    return True


cdef int check_reported_absent(Isolate* vm, Trap* trap, Key key) except -1 nogil:
    cdef Descriptor actual
    if get_own_property(vm, trap.target, key, &actual):
        if not actual.attributes & CONFIGURABLE:
            violate(vm, trap, "trap hid property '%k', which is non-configurable in the proxy target", key)
        if not is_extensible(vm, trap.target):
            violate(vm, trap, "trap hid property '%k' of a non-extensible proxy target", key)
    return 0


cdef int check_reported_descriptor(
    Isolate* vm, Trap* trap, Key key, bint extensible, Descriptor* reported, Descriptor* actual
) except -1 nogil:
    """`actual` is NULL if the target has no such property."""
    cdef int denied = reported.present & ~reported.attributes
    cdef bint is_fixed = actual != NULL and not actual.attributes & CONFIGURABLE
    if not is_compatible_descriptor(vm, extensible, reported, actual):
        violate(vm, trap, "the descriptor of property '%k' is incompatible with the proxy target", key)
    if denied & CONFIGURABLE and not is_fixed:
        violate(vm, trap, "property '%k' is reported non-configurable but is not so in the proxy target", key)
    if is_fixed and denied & WRITABLE and actual.attributes & actual.present & WRITABLE:
        violate(vm, trap, "property '%k' is reported non-writable but is writable in the proxy target", key)
    return 0


cdef bint proxy_get_own_property(Isolate* vm, Object* proxy, Key key, Descriptor* result) except -1 nogil:
    cdef Trap trap
    cdef Descriptor actual
    find_trap(vm, proxy, NAME_getOwnPropertyDescriptor, &trap)
    if trap.function == UNDEFINED:
        return get_own_property(vm, trap.target, key, result)
    cdef Value fields = call_trap(vm, &trap, 1, key_to_value(vm, key), NULL, NULL)
    if fields == UNDEFINED:
        check_reported_absent(vm, &trap, key)
        return False
    if not is_object(fields):
        violate(vm, &trap, "trap returned neither object nor undefined for property '%k'", key)
    cdef bint exists = get_own_property(vm, trap.target, key, &actual)
    cdef bint extensible = is_extensible(vm, trap.target)
    to_property_descriptor(vm, fields, result)
    complete_property_descriptor(result)
    check_reported_descriptor(vm, &trap, key, extensible, result, &actual if exists else NULL)
    return True


cdef bint proxy_define_own_property(Isolate* vm, Object* proxy, Key key, Descriptor* descriptor) except -1 nogil:
    cdef Trap trap
    cdef Descriptor actual
    find_trap(vm, proxy, NAME_defineProperty, &trap)
    if trap.function == UNDEFINED:
        return define_own_property(vm, trap.target, key, descriptor)
    if not to_boolean(call_trap(vm, &trap, 2, key_to_value(vm, key), from_property_descriptor(vm, descriptor), NULL)):
        return False
    cdef bint exists = get_own_property(vm, trap.target, key, &actual)
    cdef bint extensible = is_extensible(vm, trap.target)
    check_reported_descriptor(vm, &trap, key, extensible, descriptor, &actual if exists else NULL)
    return True


cdef bint proxy_has_property(Isolate* vm, Object* proxy, Key key) except -1 nogil:
    cdef Trap trap
    find_trap(vm, proxy, NAME_has, &trap)
    if trap.function == UNDEFINED:
        return has_property(vm, trap.target, key)
    if to_boolean(call_trap(vm, &trap, 1, key_to_value(vm, key), NULL, NULL)):
        return True
    check_reported_absent(vm, &trap, key)
    return False


cdef bint find_fixed_property(Isolate* vm, Trap* trap, Key key, Descriptor* actual) except -1 nogil:
    """True if the target has the property and it is not configurable."""
    if has_simple_properties(trap.target) and not trap.target.shape.flags & SHAPE_NOT_EXTENSIBLE:
        return False
    return get_own_property(vm, trap.target, key, actual) and not actual.attributes & CONFIGURABLE


cdef int check_fixed_value(Isolate* vm, Trap* trap, Key key, Descriptor* actual, Value value) except -1 nogil:
    if actual.value != NULL and not actual.attributes & WRITABLE and not same_value(vm, value, actual.value):
        violate(vm, trap, "property '%k' is read-only and non-configurable in the proxy target and differs", key)
    return 0


cdef Value proxy_get(Isolate* vm, Object* proxy, Key key, Value receiver) except NULL nogil:
    cdef Trap trap
    cdef Descriptor actual
    find_trap(vm, proxy, NAME_get, &trap)
    if trap.function == UNDEFINED:
        return get_with_receiver(vm, trap.target, key, receiver)
    cdef Value value = call_trap(vm, &trap, 2, key_to_value(vm, key), receiver, NULL)
    if find_fixed_property(vm, &trap, key, &actual):
        check_fixed_value(vm, &trap, key, &actual, value)
        if actual.getter == UNDEFINED and value != UNDEFINED:
            violate(vm, &trap, "property '%k' is non-configurable in the proxy target and has no getter", key)
    return value


cdef bint proxy_set(Isolate* vm, Object* proxy, Key key, Value value, Value receiver) except -1 nogil:
    cdef Trap trap
    cdef Descriptor actual
    find_trap(vm, proxy, NAME_set, &trap)
    if trap.function == UNDEFINED:
        return set_with_receiver(vm, trap.target, key, value, receiver)
    if not to_boolean(call_trap(vm, &trap, 3, key_to_value(vm, key), value, receiver)):
        return False
    if find_fixed_property(vm, &trap, key, &actual):
        check_fixed_value(vm, &trap, key, &actual, value)
        if actual.setter == UNDEFINED:
            violate(vm, &trap, "property '%k' is non-configurable in the proxy target and has no setter", key)
    return True


cdef bint proxy_delete(Isolate* vm, Object* proxy, Key key) except -1 nogil:
    cdef Trap trap
    find_trap(vm, proxy, NAME_deleteProperty, &trap)
    if trap.function == UNDEFINED:
        return delete_property(vm, trap.target, key)
    if not to_boolean(call_trap(vm, &trap, 1, key_to_value(vm, key), NULL, NULL)):
        return False
    check_reported_absent(vm, &trap, key)
    return True


cdef Array* key_list_from_array_like(Isolate* vm, Value source) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createlistfromarraylike
    if not is_object(source):
        throw_type_error(vm, "CreateListFromArrayLike called on non-object")
    cdef Array* keys = new_array(vm)
    cdef Value name
    cdef int64_t index
    for index in range(length_of_array_like(vm, <Object*>source)):
        poll_isolate(vm, 1)
        name = get_index(vm, <Object*>source, index)
        if not is_string(name) and not is_symbol(name):
            throw_type_error(vm, "%v is not a valid property name", name)
        array_push(vm, keys, <Value>to_key(vm, name))
    return keys


cdef Object* key_set(Isolate* vm, Trap* trap, Array* keys) except NULL nogil:
    """An object that has those keys, which must all differ."""
    cdef Object* members = new_object(vm, KIND_OBJECT, NULL)
    cdef Key key
    cdef uint32_t index
    for index in range(keys.count):
        poll_isolate(vm, 1)
        key = <Key>keys.items[index]
        if has_own_property(vm, members, key):
            violate(vm, trap, "trap returned duplicate entries: '%k'", key)
        create_data_property(vm, members, key, TRUE)
    return members


cdef Array* proxy_own_keys(Isolate* vm, Object* proxy) except NULL nogil:
    cdef Trap trap
    find_trap(vm, proxy, NAME_ownKeys, &trap)
    if trap.function == UNDEFINED:
        return own_keys(vm, trap.target)
    cdef Array* reported = key_list_from_array_like(vm, call_trap(vm, &trap, 0, NULL, NULL, NULL))
    cdef Object* members = key_set(vm, &trap, reported)
    cdef bint extensible = is_extensible(vm, trap.target)
    cdef Array* actual_keys = own_keys(vm, trap.target)
    cdef Descriptor actual
    cdef Key key, missing = NULL
    cdef uint32_t index
    for index in range(actual_keys.count):
        poll_isolate(vm, 1)
        key = <Key>actual_keys.items[index]
        if (find_fixed_property(vm, &trap, key, &actual) or not extensible) and not has_own_property(vm, members, key):
            missing = key
    if missing != NULL:
        violate(vm, &trap, "trap result did not include '%k'", missing)
    if not extensible and reported.count != actual_keys.count:
        violate(vm, &trap, "trap returned extra keys but proxy target is non-extensible", NULL)
    return reported


cdef Value call_proxy(Isolate* vm, Arguments* args) except NULL nogil:
    cdef bint constructing = args.new_target != UNDEFINED
    cdef Trap trap
    find_trap(vm, <Object*>args.callee, NAME_construct if constructing else NAME_apply, &trap)
    if trap.function == UNDEFINED:
        if constructing:
            return <Value>construct(vm, <Value>trap.target, args.new_target, args.values, args.count)
        return call_function(vm, <Value>trap.target, args.this, args.values, args.count)
    cdef Value given = <Value>new_array_from_values(vm, args.values, args.count)
    if not constructing:
        return call_trap(vm, &trap, 2, args.this, given, NULL)
    cdef Value result = call_trap(vm, &trap, 2, given, args.new_target, NULL)
    if not is_object(result):
        violate(vm, &trap, "trap returned a non-object", NULL)
    return result


cdef Proxy* new_proxy(Isolate* vm, Value target, Value handler) except NULL nogil:
    # https://tc39.es/ecma262/#sec-proxycreate
    if not is_object(target) or not is_object(handler):
        throw_type_error(vm, "Cannot create proxy with a non-object as target or handler")
    cdef Proxy* proxy = <Proxy*>new_object(vm, KIND_PROXY, NULL)
    proxy.flags |= (<Object*>target).flags & (OBJECT_CALLABLE | OBJECT_CONSTRUCTOR)
    proxy.entry = <void*>call_proxy
    proxy.realm = vm.realm
    proxy.target = <Object*>target
    proxy.handler = <Object*>handler
    return proxy


register_exotic(KIND_PROXY)[0] = ExoticMethods(
    claims=NULL,
    get_own_property=proxy_get_own_property,
    define_own_property=proxy_define_own_property,
    has_property=proxy_has_property,
    get=proxy_get,
    set=proxy_set,
    delete=proxy_delete,
    own_keys=proxy_own_keys,
    get_prototype_of=proxy_get_prototype_of,
    set_prototype_of=proxy_set_prototype_of,
    is_extensible=proxy_is_extensible,
    prevent_extensions=proxy_prevent_extensions,
)
