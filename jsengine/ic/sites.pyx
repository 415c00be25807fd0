"""Misses of global, call and literal sites."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.bytecode.constants_gen cimport HINT_DOUBLE, HINT_ODDBALL, HINT_OTHER, HINT_STRING
from jsengine.heap.core_cells_gen cimport Box, Function, KIND_FUNCTION, KIND_VECTOR, Key, Object, Shape, Value, Vector
from jsengine.heap.value cimport (
    HOLE, TRUE, UNDEFINED, as_int, from_int, has_kind, is_cell, is_int, is_number, is_object, is_string,
)
from jsengine.objects.box cimport BOX_READ_ONLY, set_box
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.object cimport new_object_from_values
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport literal_root_shape, shape_with
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.errors cimport throw_reference_error
from jsengine.runtime.execution.globals cimport find_global_box, get_global, set_global

cdef enum:
    CALLS_TO_SETTLE = 8
    MOST_COUNTED = 1 << 20


cdef void store_in_site(Isolate* vm, void* slot, void* value) noexcept nogil:
    store(vm, vm.frame.code.feedback, slot, value)


cdef int hint_of(Value value) noexcept nogil:
    if is_number(value):
        return 0 if is_int(value) else HINT_DOUBLE
    if not is_cell(value):
        return HINT_ODDBALL
    return HINT_STRING if is_string(value) else HINT_OTHER


cdef inline Value code_or_self(Value target) noexcept nogil:
    return <Value>(<Function*>target).code if has_kind(target, KIND_FUNCTION) else target


cdef bint count_call(Isolate* vm, Vector* list, Value callee) noexcept nogil:
    """False if there is no room for it."""
    cdef CountedCallee* entries = <CountedCallee*>list.items
    cdef CountedCallee entry = CountedCallee(callee, from_int(1))
    cdef int index = 0
    while entries[index].target != NULL and code_or_self(entries[index].target) != code_or_self(callee):
        index += 1
        if index == MOST_CALLEES:
            return False
    if entries[index].target != NULL:
        entry.target = callee if entries[index].target == callee else code_or_self(callee)
        entry.calls = from_int(min(as_int(entries[index].calls) + 1, <int>MOST_COUNTED))
    if index and as_int(entry.calls) > as_int(entries[index - 1].calls):
        store(vm, list, &entries[index].target, entries[index - 1].target)
        entries[index].calls = entries[index - 1].calls
        index -= 1
    store(vm, list, &entries[index].target, entry.target)
    entries[index].calls = entry.calls
    return True


cdef void record_callee(Isolate* vm, Value* site, Value callee) noexcept nogil:
    cdef Value seen = site[0]
    cdef Vector* list = <Vector*>seen
    if not is_object(callee):
        site[0] = TRUE
    elif seen == NULL:
        store_in_site(vm, site, callee)
    elif code_or_self(seen) == code_or_self(callee):
        store_in_site(vm, site, code_or_self(callee))
    else:
        if not has_kind(seen, KIND_VECTOR):
            list = new_vector(vm, MOST_CALLEES * sizeof(CountedCallee) // sizeof(Value), NULL)
            store(vm, list, list.items, seen)
            list.items[1] = from_int(1)
            store_in_site(vm, site, list)
        if not count_call(vm, list, callee):
            site[0] = TRUE


cdef bint is_unsettled(Value seen) noexcept nogil:
    if not has_kind(seen, KIND_VECTOR):
        return False
    return as_int((<CountedCallee*>(<Vector*>seen).items).calls) < CALLS_TO_SETTLE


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
