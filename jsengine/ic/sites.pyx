"""Misses of global, call and literal sites."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.bytecode.constants_gen cimport HINT_DOUBLE, HINT_ODDBALL, HINT_OTHER, HINT_STRING
from jsengine.heap.core_cells_gen cimport Box, Function, KIND_FUNCTION, Key, Object, Shape, Value
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, has_kind, is_cell, is_int, is_number, is_object, is_string
from jsengine.objects.box cimport BOX_READ_ONLY, set_box
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.object cimport new_object_from_values
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport literal_root_shape, shape_with
from jsengine.runtime.errors cimport throw_reference_error
from jsengine.runtime.execution.globals cimport find_global_box, get_global, set_global


cdef void store_in_site(Isolate* vm, void* slot, void* value) noexcept nogil:
    store(vm, vm.frame.code.feedback, slot, value)


cdef int hint_of(Value value) noexcept nogil:
    if is_number(value):
        return 0 if is_int(value) else HINT_DOUBLE
    if not is_cell(value):
        return HINT_ODDBALL
    return HINT_STRING if is_string(value) else HINT_OTHER


cdef void record_callee(Isolate* vm, Value* site, Value callee) noexcept nogil:
    cdef Value seen = site[0]
    cdef bint shared
    if seen == NULL:
        store_in_site(vm, site, callee if is_object(callee) else TRUE)
    elif seen != callee:
        if has_kind(seen, KIND_FUNCTION):
            seen = <Value>(<Function*>seen).code
        shared = has_kind(callee, KIND_FUNCTION) and seen == <Value>(<Function*>callee).code
        store_in_site(vm, site, seen if shared else TRUE)


cdef Value load_global(Isolate* vm, GlobalSite* site, bint must_exist) except NULL nogil:
    cdef Value value = get_global(vm, site.name)
    store_in_site(vm, &site.box, find_global_box(vm, site.name))
    if value == HOLE and must_exist:
        throw_reference_error(vm, "%k is not defined", site.name)
    return value if value != HOLE else UNDEFINED


cdef int store_global(Isolate* vm, GlobalSite* site, Value value, bint strict) except -1 nogil:
    cdef Box* box = site.box
    if box != NULL and box.value != HOLE and not box.flags & BOX_READ_ONLY:
        set_box(vm, box, value)
    else:
        set_global(vm, site.name, value, strict)
        store_in_site(vm, &site.box, find_global_box(vm, site.name))
    return 0


cdef Object* create_literal(Isolate* vm, LiteralSite* site, Value* values) noexcept nogil:
    cdef uint32_t index
    cdef Shape* shape = site.shape
    if unlikely(shape == NULL):
        shape = literal_root_shape(vm, site.keys.capacity)
        for index in range(site.keys.capacity):
            shape = shape_with(vm, shape, <Key>site.keys.items[index], DEFAULT_ATTRIBUTES)
        store_in_site(vm, &site.shape, shape)
    return new_object_from_values(vm, shape, values)
