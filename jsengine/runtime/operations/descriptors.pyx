"""Conversions between Descriptors and the objects that stand for them."""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport KIND_WATCHPOINT, Key, Object, Value, Watchpoint
from jsengine.heap.value cimport UNDEFINED, from_bool, has_kind, is_object
from jsengine.objects.intrinsics_gen cimport DESCRIPTOR_FIELDS_WATCHPOINT
from jsengine.objects.isolate cimport Isolate, set_intrinsic
from jsengine.objects.names_gen cimport (
    NAME_configurable, NAME_enumerable, NAME_get, NAME_set, NAME_value, NAME_writable,
)
from jsengine.objects.object cimport add_property, chain_watchpoint, is_callable, new_object_with_shape, slot_address
from jsengine.objects.property_table cimport CONFIGURABLE, DEFAULT_ATTRIBUTES, ENUMERABLE, WRITABLE, find_slot
from jsengine.objects.shape cimport literal_root_shape
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, get_own_property, has_property, is_accessor_descriptor, is_data_descriptor,
)
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean
from jsengine.runtime.operations.enumeration cimport has_simple_properties
from jsengine.runtime.operations.properties cimport get_property

cdef enum:
    MOST_FIELDS = 4


cdef bint inherits_no_fields(Isolate* vm, Object* source) noexcept nogil:
    """True if the object inherits only from an Object.prototype that has none of a descriptor's fields."""
    cdef Object* prototype = vm.realm.object_prototype
    if source.shape.prototype != prototype:
        return False
    cdef Value known = vm.realm.intrinsics[DESCRIPTOR_FIELDS_WATCHPOINT]
    if has_kind(known, KIND_WATCHPOINT) and (<Watchpoint*>known).intact:
        return True
    cdef Key[6] fields = [NAME_enumerable, NAME_configurable, NAME_value, NAME_writable, NAME_get, NAME_set]
    cdef int index
    for index in range(6):
        if find_slot(prototype.shape, fields[index]) >= 0:
            return False
    set_intrinsic(vm, DESCRIPTOR_FIELDS_WATCHPOINT, chain_watchpoint(vm, prototype))
    return True


cdef inline void give_attribute(Descriptor* descriptor, int attribute, Value value) noexcept nogil:
    descriptor.present |= attribute
    if to_boolean(value):
        descriptor.attributes |= attribute


cdef inline void give_field(Descriptor* descriptor, Key key, Value value) noexcept nogil:
    if key == NAME_value:
        descriptor.value = value
    elif key == NAME_enumerable:
        give_attribute(descriptor, ENUMERABLE, value)
    elif key == NAME_configurable:
        give_attribute(descriptor, CONFIGURABLE, value)
    elif key == NAME_writable:
        give_attribute(descriptor, WRITABLE, value)
    elif key == NAME_get:
        descriptor.getter = value
    elif key == NAME_set:
        descriptor.setter = value


cdef int read_field(Isolate* vm, Object* source, Key key, Descriptor* result) except -1 nogil:
    if has_property(vm, source, key):
        give_field(result, key, get_property(vm, source, key))
    return 0


cdef inline int check_accessor_half(Isolate* vm, Value function, const char* role) except -1 nogil:
    if function != NULL and function != UNDEFINED and not is_callable(function):
        throw_type_error(vm, "%s must be a function: %v", role, function)
    return 0


cdef int to_property_descriptor(Isolate* vm, Value source, Descriptor* result) except -1 nogil:
    # https://tc39.es/ecma262/#sec-topropertydescriptor
    if not is_object(source):
        throw_type_error(vm, "Property description must be an object: %v", source)
    cdef Object* fields = <Object*>source
    cdef uint32_t slot
    result[0] = Descriptor(NULL, NULL, NULL, 0, 0)
    if fields.shape.count <= MOST_FIELDS and has_simple_properties(fields) and inherits_no_fields(vm, fields):
        for slot in range(fields.shape.count):
            give_field(result, fields.shape.table.keys[slot], slot_address(fields, slot)[0])
        check_accessor_half(vm, result.getter, "Getter")
    else:
        read_field(vm, fields, NAME_enumerable, result)
        read_field(vm, fields, NAME_configurable, result)
        read_field(vm, fields, NAME_value, result)
        read_field(vm, fields, NAME_writable, result)
        read_field(vm, fields, NAME_get, result)
        check_accessor_half(vm, result.getter, "Getter")
        read_field(vm, fields, NAME_set, result)
    check_accessor_half(vm, result.setter, "Setter")
    if is_accessor_descriptor(result) and is_data_descriptor(result):
        throw_type_error(
            vm, "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute"
        )
    return 0


cdef inline void add_attribute_field(
    Isolate* vm, Object* fields, Key key, Descriptor* descriptor, int attribute
) noexcept nogil:
    if descriptor.present & attribute:
        add_property(vm, fields, key, from_bool(descriptor.attributes & attribute), DEFAULT_ATTRIBUTES)


cdef Value from_property_descriptor(Isolate* vm, Descriptor* descriptor) noexcept nogil:
    # https://tc39.es/ecma262/#sec-frompropertydescriptor
    cdef Object* fields = new_object_with_shape(vm, literal_root_shape(vm, MOST_FIELDS))
    if descriptor.value != NULL:
        add_property(vm, fields, NAME_value, descriptor.value, DEFAULT_ATTRIBUTES)
    add_attribute_field(vm, fields, NAME_writable, descriptor, WRITABLE)
    if descriptor.getter != NULL:
        add_property(vm, fields, NAME_get, descriptor.getter, DEFAULT_ATTRIBUTES)
    if descriptor.setter != NULL:
        add_property(vm, fields, NAME_set, descriptor.setter, DEFAULT_ATTRIBUTES)
    add_attribute_field(vm, fields, NAME_enumerable, descriptor, ENUMERABLE)
    add_attribute_field(vm, fields, NAME_configurable, descriptor, CONFIGURABLE)
    return <Value>fields


cdef void complete_property_descriptor(Descriptor* descriptor) noexcept nogil:
    # https://tc39.es/ecma262/#sec-completepropertydescriptor
    descriptor.attributes &= descriptor.present
    if is_accessor_descriptor(descriptor):
        if descriptor.getter == NULL:
            descriptor.getter = UNDEFINED
        if descriptor.setter == NULL:
            descriptor.setter = UNDEFINED
        descriptor.present = ENUMERABLE | CONFIGURABLE
    else:
        if descriptor.value == NULL:
            descriptor.value = UNDEFINED
        descriptor.present = DEFAULT_ATTRIBUTES


cdef Value describe_own_property(Isolate* vm, Object* target, Key key) except NULL nogil:
    cdef Descriptor descriptor
    if not get_own_property(vm, target, key, &descriptor):
        return UNDEFINED
    return from_property_descriptor(vm, &descriptor)
