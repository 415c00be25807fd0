"""The run-time steps of class definitions, method definitions and `super`."""

from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER
from jsengine.bytecode.literals cimport METHOD_IS_ENUMERABLE, METHOD_IS_GETTER, METHOD_IS_SETTER, METHOD_NEEDS_NAME
from jsengine.heap.core_cells_gen cimport Function, KIND_OBJECT, Key, Object, Realm, String, Symbol, Value
from jsengine.heap.value cimport HOLE, NULL_VALUE, TRUE, UNDEFINED, as_int, from_bool, is_object, is_string, is_symbol
from jsengine.objects.atoms cimport SYMBOL_IS_PRIVATE, new_symbol
from jsengine.objects.function cimport reify_function
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.names_gen cimport NAME_constructor, NAME_name, NAME_prototype
from jsengine.objects.object cimport (
    add_property, change_prototype, get_private, is_constructor, make_prototype, new_object,
)
from jsengine.objects.property_table cimport CONFIGURABLE, ENUMERABLE, HIDDEN_ATTRIBUTES, WRITABLE
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_unit, finish_string, start_string,
)
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, data_descriptor, get_with_receiver, set_with_receiver,
)
from jsengine.runtime.errors cimport throw_reference_error, throw_type_error
from jsengine.runtime.operations.conversions cimport key_to_value, to_key, to_object
from jsengine.runtime.operations.properties cimport define_property_or_throw, get_property, throw_refused_store

MISSING_SUPER_CALL = (
    "Must call super constructor in derived class before accessing 'this' or returning from derived constructor"
)


cdef Value helper_create_class_prototype(Isolate* vm, Value heritage) except NULL nogil:
    cdef Value parent = heritage
    if heritage == HOLE:
        parent = <Value>vm.realm.object_prototype
    elif heritage != NULL_VALUE:
        if not is_constructor(heritage):
            throw_type_error(vm, "Class extends value %v is not a constructor or null", heritage)
        parent = get_property(vm, <Object*>heritage, NAME_prototype)
        if parent != NULL_VALUE and not is_object(parent):
            throw_type_error(vm, "Class extends value does not have valid prototype property %v", parent)
    cdef Object* prototype = new_object(vm, KIND_OBJECT, <Object*>parent if parent != NULL_VALUE else NULL)
    # It will be one soon, and meanwhile its methods need not make a chain of shapes.
    make_prototype(vm, prototype)
    return <Value>prototype


cdef Value helper_link_class(Isolate* vm, Value constructor, Value prototype, Value heritage) except NULL nogil:
    reify_function(vm, <Object*>constructor)
    add_property(vm, <Object*>constructor, NAME_prototype, prototype, 0)
    add_property(vm, <Object*>prototype, NAME_constructor, constructor, HIDDEN_ATTRIBUTES)
    if is_object(heritage):
        change_prototype(vm, <Object*>constructor, <Object*>heritage)
    return constructor


cdef int set_function_name(Isolate* vm, Value function, Key key, const char* prefix) except -1 nogil:
    # https://tc39.es/ecma262/#sec-setfunctionname
    cdef StringBuilder builder
    cdef Value name = key_to_value(vm, key)
    start_string(&builder, vm)
    append_ascii(&builder, prefix)
    if is_string(name):
        append_string(&builder, <String*>name)
    elif (<Symbol*>name).description != NULL:
        append_unit(&builder, c'[')
        append_string(&builder, (<Symbol*>name).description)
        append_unit(&builder, c']')
    cdef Descriptor descriptor = data_descriptor(<Value>finish_string(&builder), CONFIGURABLE)
    return define_property_or_throw(vm, <Object*>function, NAME_name, &descriptor)


cdef Value helper_name_function(Isolate* vm, Value function, Value key) except NULL nogil:
    set_function_name(vm, function, to_key(vm, key), "")
    return function


cdef Value helper_define_method(Isolate* vm, Value owner, Value key, Value function, Value flags) except NULL nogil:
    cdef int method_flags = as_int(flags)
    cdef Key property_key = to_key(vm, key)
    cdef int attributes = CONFIGURABLE | (ENUMERABLE if method_flags & METHOD_IS_ENUMERABLE else 0)
    cdef Descriptor descriptor = Descriptor(NULL, NULL, NULL, attributes, CONFIGURABLE | ENUMERABLE)
    cdef const char* prefix = ""
    if method_flags & METHOD_IS_GETTER:
        descriptor.getter = function
        prefix = "get "
    elif method_flags & METHOD_IS_SETTER:
        descriptor.setter = function
        prefix = "set "
    else:
        descriptor = data_descriptor(function, attributes | WRITABLE)
    if method_flags & METHOD_NEEDS_NAME:
        set_function_name(vm, function, property_key, prefix)
    define_property_or_throw(vm, <Object*>owner, property_key, &descriptor)
    return function


cdef Value helper_create_private_name(Isolate* vm, Value description) except NULL nogil:
    return <Value>new_symbol(vm, <String*>description, SYMBOL_IS_PRIVATE)


cdef Value helper_has_private(Isolate* vm, Value owner, Value key) except NULL nogil:
    if not is_object(owner):
        throw_type_error(vm, "Cannot use 'in' operator to search for a private name in %v", owner)
    if not is_symbol(key):
        return from_bool(owner == key)
    return from_bool(get_private(<Object*>owner, <Key>key) != NULL)


cdef Value helper_prototype_of(Isolate* vm, Value owner) except NULL nogil:
    # Literals and classes make only ordinary objects.
    cdef Object* prototype = (<Object*>owner).shape.prototype
    return <Value>prototype if prototype != NULL else NULL_VALUE


cdef Value helper_get_super_element(Isolate* vm, Value base, Value receiver, Value key) except NULL nogil:
    cdef Object* holder = to_object(vm, base)
    return get_with_receiver(vm, holder, to_key(vm, key), receiver)


cdef Value helper_set_super_element(
    Isolate* vm, Value value, Value base, Value receiver, Value key, Value strict
) except NULL nogil:
    cdef Object* holder = to_object(vm, base)
    cdef Key property_key = to_key(vm, key)
    if not set_with_receiver(vm, holder, property_key, value, receiver) and strict == TRUE:
        throw_refused_store(vm, receiver, property_key)
    return value


cdef Value helper_derived_result(Isolate* vm, Value value, Value this) except NULL nogil:
    # https://tc39.es/ecma262/#sec-ecmascript-function-objects-construct-argumentslist-newtarget
    if is_object(value):
        return value
    if value == UNDEFINED and this != HOLE:
        return this
    # The constructor counts as having returned, so the error is of its caller's realm.
    cdef Realm* realm = vm.realm
    if vm.frame.caller != NULL:
        vm.realm = (<Function*>vm.frame.caller.registers[<int>FUNCTION_REGISTER]).realm
    try:
        if value == UNDEFINED:
            return throw_reference_error(vm, MISSING_SUPER_CALL)
        return throw_type_error(vm, "Derived constructors may only return object or undefined")
    finally:
        vm.realm = realm
