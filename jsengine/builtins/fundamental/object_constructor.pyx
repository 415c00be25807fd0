"""The Object constructor and its functions: https://tc39.es/ecma262/#sec-object-constructor"""

from libc.stdint cimport uint32_t

from jsengine.builtins.define cimport define_constructor, define_method, variant_of
from jsengine.builtins.fundamental.object_prototype cimport define_object_prototype
from jsengine.builtins.indexed.array_like cimport copy_into_array, element_at, truncate_array
from jsengine.builtins.keyed.collections cimport group_values
from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, KIND_PROXY, Key, Object, Shape, Value, Vector
from jsengine.heap.value cimport (
    FALSE, HOLE, NULL_VALUE, TRUE, UNDEFINED, as_int, from_bool, from_int, is_nullish, is_object, is_string, is_symbol,
)
from jsengine.objects.array cimport array_push, new_array_from_values, new_array_with_capacity, set_item
from jsengine.objects.intrinsics_gen cimport DESCRIPTOR_FIELDS_WATCHPOINT, OBJECT_FUNCTION, OBJECT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate, set_intrinsic
from jsengine.objects.object cimport ELEMENTS_OTHERS, new_object, new_plain_object, slot_address
from jsengine.objects.property_table cimport ENUMERABLE
from jsengine.objects.shape cimport SHAPE_DICTIONARY, SHAPE_EXOTIC, SHAPE_IMMUTABLE_PROTOTYPE
from jsengine.objects.vector cimport copy_values, new_checked_vector
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, get_own_property, get_prototype_of, is_extensible, own_keys, prevent_extensions, set_prototype_of,
)
from jsengine.runtime.data.ordered_table cimport TableCursor, TableEntry, advance_cursor, new_internal_map, start_cursor
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport key_to_value, to_key, to_object
from jsengine.runtime.operations.descriptors cimport describe_own_property, to_property_descriptor
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys, has_simple_properties
from jsengine.runtime.operations.integrity cimport (
    INTEGRITY_FROZEN, INTEGRITY_SEALED, IntegrityLevel, set_integrity_level, test_integrity_level,
)
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration, step_iteration
from jsengine.runtime.operations.operators cimport same_value
from jsengine.runtime.operations.properties cimport (
    create_data_property, define_property_or_throw, get_property, has_own_property, set_property,
)

cdef enum Listing:
    LIST_VALUES
    LIST_ENTRIES

# A key and its Descriptor, in words that a Vector can hold.
cdef struct PendingDefinition:
    Key key
    Value value
    Value getter
    Value setter
    Value attributes
    Value present

cdef enum:
    PENDING_WORDS = 6


cdef Value construct_object(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object-value
    cdef Object* prototype
    if args.new_target != UNDEFINED and args.new_target != <Value>args.callee:
        prototype = prototype_from_constructor(vm, args.new_target, OBJECT_PROTOTYPE)
        return <Value>new_object(vm, KIND_OBJECT, prototype)
    if is_nullish(argument(args, 0)):
        return <Value>new_plain_object(vm)
    return <Value>to_object(vm, argument(args, 0))


cdef Value enumerable_value(Isolate* vm, Object* source, Key key) except NULL nogil:
    """The value of an own enumerable property, or the hole."""
    cdef Descriptor descriptor
    poll_isolate(vm, 1)
    if not get_own_property(vm, source, key, &descriptor) or not descriptor.attributes & ENUMERABLE:
        return HOLE
    if descriptor.value != NULL and not source.shape.flags & SHAPE_EXOTIC:
        return descriptor.value
    return get_property(vm, source, key)


cdef int assign_by_shape(Isolate* vm, Object* target, Object* source) except -1 nogil:
    """A shared shape never changes, so it still lists the keys if a setter of the target alters the source."""
    cdef Shape* shape = source.shape
    cdef Key key
    cdef Value value
    cdef uint32_t slot
    for slot in range(shape.count):
        key = shape.table.keys[slot]
        if is_string(<Value>key):
            value = slot_address(source, slot)[0] if source.shape == shape else enumerable_value(vm, source, key)
            if value != HOLE:
                set_property(vm, target, key, value)
    return poll_isolate(vm, shape.count)


cdef int assign_from(Isolate* vm, Object* target, Object* source) except -1 nogil:
    if has_simple_properties(source) and not source.shape.flags & SHAPE_DICTIONARY:
        return assign_by_shape(vm, target, source)
    cdef Array* names = own_keys(vm, source)
    cdef Value value
    cdef uint32_t index
    for index in range(names.count):
        value = enumerable_value(vm, source, <Key>names.items[index])
        if value != HOLE:
            set_property(vm, target, <Key>names.items[index], value)
    return 0


cdef Value assign(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.assign
    cdef Object* target = to_object(vm, argument(args, 0))
    cdef size_t index
    for index in range(1, args.count):
        if not is_nullish(args.values[index]):
            assign_from(vm, target, to_object(vm, args.values[index]))
    return <Value>target


cdef Value define_all(Isolate* vm, Object* target, Value properties) except NULL nogil:
    # https://tc39.es/ecma262/#sec-objectdefineproperties
    cdef Object* source = to_object(vm, properties)
    cdef Array* names = own_keys(vm, source)
    cdef Vector* pending = new_checked_vector(vm, names.count * <size_t>PENDING_WORDS, HOLE)
    cdef PendingDefinition* definitions = <PendingDefinition*>pending.items
    cdef PendingDefinition definition
    cdef Descriptor descriptor
    cdef Value fields
    cdef uint32_t index, count = 0
    for index in range(names.count):
        fields = enumerable_value(vm, source, <Key>names.items[index])
        if fields != HOLE:
            to_property_descriptor(vm, fields, &descriptor)
            definition = PendingDefinition(
                <Key>names.items[index], descriptor.value, descriptor.getter, descriptor.setter,
                from_int(descriptor.attributes), from_int(descriptor.present),
            )
            copy_values(vm, pending, <Value*>&definitions[count], <Value*>&definition, PENDING_WORDS)
            count += 1
    for index in range(count):
        poll_isolate(vm, 1)
        definition = definitions[index]
        descriptor = Descriptor(
            definition.value, definition.getter, definition.setter, as_int(definition.attributes),
            as_int(definition.present),
        )
        define_property_or_throw(vm, target, definition.key, &descriptor)
    return <Value>target


cdef int require_prototype_value(Isolate* vm, Value prototype) except -1 nogil:
    if prototype != NULL_VALUE and not is_object(prototype):
        throw_type_error(vm, "Object prototype may only be an Object or null: %v", prototype)
    return 0


cdef Value create(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.create
    cdef Value prototype = argument(args, 0)
    require_prototype_value(vm, prototype)
    cdef Object* result = new_object(vm, KIND_OBJECT, <Object*>prototype if prototype != NULL_VALUE else NULL)
    if argument(args, 1) == UNDEFINED:
        return <Value>result
    return define_all(vm, result, args.values[1])


cdef Value define_properties(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.defineproperties
    if not is_object(argument(args, 0)):
        return throw_type_error(vm, "Object.defineProperties called on non-object")
    return define_all(vm, <Object*>args.values[0], argument(args, 1))


cdef Value define_property(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.defineproperty
    cdef Descriptor descriptor
    if not is_object(argument(args, 0)):
        return throw_type_error(vm, "Object.defineProperty called on non-object")
    cdef Key key = to_key(vm, argument(args, 1))
    to_property_descriptor(vm, argument(args, 2), &descriptor)
    define_property_or_throw(vm, <Object*>args.values[0], key, &descriptor)
    return args.values[0]


cdef inline int list_property(Isolate* vm, Array* result, Key key, Value value, int listing) except -1 nogil:
    cdef Value[2] entry
    if listing == LIST_ENTRIES:
        entry[0] = key_to_value(vm, key)
        entry[1] = value
        value = <Value>new_array_from_values(vm, entry, 2)
    return array_push(vm, result, value)


cdef Value values_or_entries(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-enumerableownproperties
    cdef Object* source = to_object(vm, argument(args, 0))
    cdef int listing = variant_of(args)
    cdef Array* result
    cdef Key key
    cdef uint32_t index
    if has_simple_properties(source):
        result = new_array_with_capacity(vm, source.shape.count)
        for index in range(source.shape.count):
            poll_isolate(vm, 1)
            key = source.shape.table.keys[index]
            if is_string(<Value>key):
                list_property(vm, result, key, slot_address(source, index)[0], listing)
        return <Value>result
    cdef Array* names = own_keys(vm, source)
    cdef Value value
    result = new_array_with_capacity(vm, names.count)
    for index in range(names.count):
        key = <Key>names.items[index]
        if not is_symbol(<Value>key):
            value = enumerable_value(vm, source, key)
            if value != HOLE:
                list_property(vm, result, key, value, listing)
    return <Value>result


cdef Value keys(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.keys
    cdef Vector* names = enumerable_own_keys(vm, to_object(vm, argument(args, 0)))
    return <Value>copy_into_array(vm, names.items, names.capacity, ELEMENTS_OTHERS)


cdef Value seal_or_freeze(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.freeze
    cdef Value target = argument(args, 0)
    cdef IntegrityLevel level = <IntegrityLevel>variant_of(args)
    if is_object(target) and not set_integrity_level(vm, <Object*>target, level):
        return throw_type_error(vm, "Cannot freeze" if level == INTEGRITY_FROZEN else "Cannot seal")
    return target


cdef Value is_sealed_or_frozen(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.isfrozen
    cdef Value target = argument(args, 0)
    if not is_object(target):
        return TRUE
    return from_bool(test_integrity_level(vm, <Object*>target, <IntegrityLevel>variant_of(args)))


cdef Value from_entries(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.fromentries
    cdef Object* result = new_plain_object(vm)
    cdef Iteration iteration
    cdef Value entry, name, value
    open_iteration(vm, argument(args, 0), &iteration)
    try:
        while step_iteration(vm, &iteration, &entry):
            if not is_object(entry):
                throw_type_error(vm, "Iterator value %v is not an entry object", entry)
            name = element_at(vm, <Object*>entry, 0)
            value = element_at(vm, <Object*>entry, 1)
            create_data_property(vm, result, to_key(vm, name), value)
    finally:
        close_iteration(vm, &iteration)
    return <Value>result


cdef Value get_own_property_descriptor(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.getownpropertydescriptor
    cdef Object* source = to_object(vm, argument(args, 0))
    return describe_own_property(vm, source, to_key(vm, argument(args, 1)))


cdef Value get_own_property_descriptors(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.getownpropertydescriptors
    cdef Object* source = to_object(vm, argument(args, 0))
    cdef Array* names = own_keys(vm, source)
    cdef Object* result = new_plain_object(vm)
    cdef Value fields
    cdef uint32_t index
    for index in range(names.count):
        poll_isolate(vm, 1)
        fields = describe_own_property(vm, source, <Key>names.items[index])
        if fields != UNDEFINED:
            create_data_property(vm, result, <Key>names.items[index], fields)
    return <Value>result


cdef Array* own_key_values(Isolate* vm, Object* target, int wanted) except NULL nogil:
    # https://tc39.es/ecma262/#sec-getownpropertykeys
    cdef Array* names = own_keys(vm, target)
    cdef Value name
    cdef uint32_t index, kept = 0
    for index in range(names.count):
        poll_isolate(vm, 1)
        name = names.items[index]
        if wanted & (SYMBOL_KEYS if is_symbol(name) else STRING_KEYS):
            set_item(vm, names, kept, key_to_value(vm, <Key>name))
            kept += 1
    truncate_array(vm, names, kept)
    return names


cdef Value get_own_property_keys(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.getownpropertynames
    return <Value>own_key_values(vm, to_object(vm, argument(args, 0)), variant_of(args))


cdef Value object_get_prototype_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.getprototypeof
    return get_prototype_of(vm, to_object(vm, argument(args, 0)))


cdef Value group_by(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.groupby
    cdef TableCursor cursor = start_cursor(group_values(vm, args, new_internal_map(vm), True))
    cdef Object* groups = new_object(vm, KIND_OBJECT, NULL)
    cdef TableEntry* entry
    while advance_cursor(&cursor, &entry):
        create_data_property(vm, groups, <Key>entry.key, entry.value)
    return <Value>groups


cdef Value object_has_own(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.hasown
    cdef Object* source = to_object(vm, argument(args, 0))
    return from_bool(has_own_property(vm, source, to_key(vm, argument(args, 1))))


cdef Value object_is(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.is
    return from_bool(same_value(vm, argument(args, 0), argument(args, 1)))


cdef Value object_is_extensible(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.isextensible
    return from_bool(is_object(argument(args, 0)) and is_extensible(vm, <Object*>args.values[0]))


cdef Value object_prevent_extensions(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.preventextensions
    cdef Value target = argument(args, 0)
    if is_object(target) and not prevent_extensions(vm, <Object*>target):
        return throw_type_error(vm, "Cannot prevent extensions")
    return target


cdef int set_prototype_or_throw(Isolate* vm, Object* target, Value prototype) except -1 nogil:
    if set_prototype_of(vm, target, prototype):
        return 0
    if target.kind == KIND_PROXY:
        throw_type_error(vm, "'setPrototypeOf' on proxy: trap returned falsish")
    elif target.shape.flags & SHAPE_IMMUTABLE_PROTOTYPE:
        throw_type_error(vm, "Immutable prototype object '%v' cannot have their prototype set", target)
    elif not is_extensible(vm, target):
        throw_type_error(vm, "%v is not extensible", target)
    throw_type_error(vm, "Cyclic __proto__ value")


cdef Value object_set_prototype_of(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object.setprototypeof
    cdef Value target = argument(args, 0)
    if is_nullish(target):
        return throw_type_error(vm, "Object.setPrototypeOf called on null or undefined")
    require_prototype_value(vm, argument(args, 1))
    if is_object(target):
        set_prototype_or_throw(vm, <Object*>target, args.values[1])
    return target


cdef void install_object_constructor(Isolate* vm) noexcept nogil:
    cdef Object* prototype = vm.realm.object_prototype
    set_intrinsic(vm, OBJECT_PROTOTYPE, prototype)
    set_intrinsic(vm, DESCRIPTOR_FIELDS_WATCHPOINT, FALSE)
    cdef Object* constructor = define_constructor(vm, OBJECT_FUNCTION, "Object", construct_object, 1, prototype)
    define_method(vm, constructor, "assign", assign, 2)
    define_method(vm, constructor, "getOwnPropertyDescriptor", get_own_property_descriptor, 2)
    define_method(vm, constructor, "getOwnPropertyDescriptors", get_own_property_descriptors, 1)
    define_method(vm, constructor, "getOwnPropertyNames", get_own_property_keys, 1).variant = STRING_KEYS
    define_method(vm, constructor, "getOwnPropertySymbols", get_own_property_keys, 1).variant = SYMBOL_KEYS
    define_method(vm, constructor, "hasOwn", object_has_own, 2)
    define_method(vm, constructor, "is", object_is, 2)
    define_method(vm, constructor, "preventExtensions", object_prevent_extensions, 1)
    define_method(vm, constructor, "seal", seal_or_freeze, 1).variant = INTEGRITY_SEALED
    define_method(vm, constructor, "create", create, 2)
    define_method(vm, constructor, "defineProperties", define_properties, 2)
    define_method(vm, constructor, "defineProperty", define_property, 3)
    define_method(vm, constructor, "freeze", seal_or_freeze, 1).variant = INTEGRITY_FROZEN
    define_method(vm, constructor, "getPrototypeOf", object_get_prototype_of, 1)
    define_method(vm, constructor, "setPrototypeOf", object_set_prototype_of, 2)
    define_method(vm, constructor, "isExtensible", object_is_extensible, 1)
    define_method(vm, constructor, "isFrozen", is_sealed_or_frozen, 1).variant = INTEGRITY_FROZEN
    define_method(vm, constructor, "isSealed", is_sealed_or_frozen, 1).variant = INTEGRITY_SEALED
    define_method(vm, constructor, "keys", keys, 1)
    define_method(vm, constructor, "entries", values_or_entries, 1).variant = LIST_ENTRIES
    define_method(vm, constructor, "fromEntries", from_entries, 1)
    define_method(vm, constructor, "values", values_or_entries, 1).variant = LIST_VALUES
    define_method(vm, constructor, "groupBy", group_by, 2)
    define_object_prototype(vm, prototype)
