"""Sealing and freezing. An ordinary object changes its shape once; an exotic one is asked about each property."""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport Array, KIND_ARRAY, Key, Object, PropertyTable, Value
from jsengine.heap.value cimport HOLE
from jsengine.objects.array cimport dense_attributes, dense_elements
from jsengine.objects.atoms cimport is_private_key
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.object cimport ARRAY_LENGTH_READ_ONLY, lock_object
from jsengine.objects.property_table cimport CONFIGURABLE, WRITABLE, table_attributes
from jsengine.objects.shape cimport SHAPE_EXOTIC, SHAPE_LAZY_FUNCTION
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, get_own_property, is_accessor_descriptor, is_extensible, own_keys, prevent_extensions,
)
from jsengine.runtime.operations.properties cimport define_property_or_throw


cdef bint set_integrity_level(Isolate* vm, Object* target, IntegrityLevel level) except -1 nogil:
    # https://tc39.es/ecma262/#sec-setintegritylevel
    if not target.shape.flags & SHAPE_EXOTIC:
        poll_isolate(vm, target.shape.count)
        lock_object(vm, target, level)
        return True
    if not prevent_extensions(vm, target):
        return False
    cdef Array* keys = own_keys(vm, target)
    cdef Descriptor current, change
    cdef Key key
    cdef uint32_t index
    for index in range(keys.count):
        poll_isolate(vm, 1)
        key = <Key>keys.items[index]
        change = Descriptor(NULL, NULL, NULL, 0, CONFIGURABLE)
        if level == INTEGRITY_FROZEN:
            if not get_own_property(vm, target, key, &current):
                continue
            if not is_accessor_descriptor(&current):
                change.present |= WRITABLE
        define_property_or_throw(vm, target, key, &change)
    return True


cdef bint ordinary_has_level(Isolate* vm, Object* target, IntegrityLevel level) except -1 nogil:
    cdef Array* elements = dense_elements(target)
    cdef uint32_t index
    if elements != NULL and dense_attributes(elements) & level:
        for index in range(elements.count):
            poll_isolate(vm, 1)
            if elements.items[index] != HOLE:
                return False
    if target.kind == KIND_ARRAY and level == INTEGRITY_FROZEN and not target.flags & ARRAY_LENGTH_READ_ONLY:
        return False
    cdef PropertyTable* table = target.shape.table
    for index in range(target.shape.count):
        if table_attributes(table)[index] & level and is_public_key(table.keys[index]):
            return False
    return True


cdef bint test_integrity_level(Isolate* vm, Object* target, IntegrityLevel level) except -1 nogil:
    # https://tc39.es/ecma262/#sec-testintegritylevel
    if is_extensible(vm, target):
        return False
    if not target.shape.flags & (SHAPE_EXOTIC | SHAPE_LAZY_FUNCTION):
        poll_isolate(vm, target.shape.count)
        return ordinary_has_level(vm, target, level)
    cdef Array* keys = own_keys(vm, target)
    cdef Descriptor current
    cdef uint32_t index
    for index in range(keys.count):
        poll_isolate(vm, 1)
        if get_own_property(vm, target, <Key>keys.items[index], &current):
            if current.attributes & current.present & level:
                return False
    return True


cdef inline bint is_public_key(Key key) noexcept nogil:
    return <Value>key != HOLE and not is_private_key(key)
