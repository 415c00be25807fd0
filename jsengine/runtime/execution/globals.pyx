"""A lexical declaration that shadows a property retires the property's box, so no cache goes on reading it."""

from libc.stdint cimport int32_t

from jsengine.heap.core_cells_gen cimport Box, Key, Object, Value
from jsengine.heap.value cimport HOLE
from jsengine.objects.box cimport BOX_READ_ONLY, new_box, set_box
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.object cimport add_property, read_property, reconfigure_property, slot_address
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, IS_ACCESSOR, find_slot, table_attributes
from jsengine.runtime.behaviours.internal_methods cimport get_with_receiver, has_property
from jsengine.runtime.errors cimport throw_reference_error, throw_type_error
from jsengine.runtime.operations.properties cimport put_value


cdef Box* find_global_lexical(Isolate* vm, Key name) noexcept nogil:
    cdef int32_t slot = find_slot(vm.realm.lexicals.shape, name)
    return <Box*>slot_address(vm.realm.lexicals, slot)[0] if slot >= 0 else NULL


cdef Box* declare_global_lexical(Isolate* vm, Key name, bint constant) noexcept nogil:
    cdef Object* global_object = vm.realm.global_object
    cdef int32_t slot = find_slot(global_object.shape, name)
    cdef Value value
    if slot >= 0:
        value = read_property(vm, global_object, slot)
        reconfigure_property(vm, global_object, slot, value, table_attributes(global_object.shape.table)[slot])
    cdef Box* box = new_box(vm, HOLE, BOX_READ_ONLY if constant else 0)
    add_property(vm, vm.realm.lexicals, name, <Value>box, DEFAULT_ATTRIBUTES)
    return box


cdef Box* find_global_box(Isolate* vm, Key name) noexcept nogil:
    cdef Box* box = find_global_lexical(vm, name)
    if box != NULL:
        return box
    cdef Object* global_object = vm.realm.global_object
    cdef int32_t slot = find_slot(global_object.shape, name)
    if slot < 0 or table_attributes(global_object.shape.table)[slot] & IS_ACCESSOR:
        return NULL
    return <Box*>slot_address(global_object, slot)[0]


cdef int require_initialized(Isolate* vm, Box* box, Key name) except -1 nogil:
    if box.value == HOLE:
        throw_reference_error(vm, "Cannot access '%k' before initialization", name)
    return 0


cdef Value get_global(Isolate* vm, Key name) except NULL nogil:
    cdef Box* box = find_global_lexical(vm, name)
    if box != NULL:
        require_initialized(vm, box, name)
        return box.value
    if not has_property(vm, vm.realm.global_object, name):
        return HOLE
    return get_with_receiver(vm, vm.realm.global_object, name, <Value>vm.realm.global_object)


cdef int set_global(Isolate* vm, Key name, Value value, bint strict) except -1 nogil:
    cdef Box* box = find_global_lexical(vm, name)
    if box == NULL:
        if strict and not has_property(vm, vm.realm.global_object, name):
            throw_reference_error(vm, "%k is not defined", name)
        return put_value(vm, <Value>vm.realm.global_object, name, value, strict)
    require_initialized(vm, box, name)
    if box.flags & BOX_READ_ONLY:
        throw_type_error(vm, "Assignment to constant variable.")
    set_box(vm, box, value)
    return 0
