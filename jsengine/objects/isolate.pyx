"""Intrinsics, roots and handles. Free handles form a list through the table, as int32 links."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Object, Realm, Value
from jsengine.heap.value cimport as_int, from_int
from jsengine.objects.hooks cimport hooks
from jsengine.objects.vector cimport grow_vector


cdef Object* intrinsic(Isolate* vm, int number) noexcept nogil:
    if unlikely(vm.realm.intrinsics[number] == NULL):
        hooks.install_intrinsic(vm, number)
    return <Object*>vm.realm.intrinsics[number]


cdef Object* realm_intrinsic(Isolate* vm, Realm* realm, int number) noexcept nogil:
    cdef Realm* current = vm.realm
    vm.realm = realm
    cdef Object* found = intrinsic(vm, number)
    vm.realm = current
    return found


cdef void set_intrinsic(Isolate* vm, int number, void* value) noexcept nogil:
    store(vm, vm.realm, &vm.realm.intrinsics[number], value)


cdef Value get_root(Isolate* vm, int number) noexcept nogil:
    return vm.roots.items[number]


cdef void set_root(Isolate* vm, int number, void* value) noexcept nogil:
    store(vm, vm.roots, &vm.roots.items[number], value)


cdef void add_free_handles(Isolate* vm) noexcept nogil:
    cdef uint32_t used = vm.handles.capacity
    cdef uint32_t handle
    vm.handles = grow_vector(vm, vm.handles, max(used * 2, 64), from_int(0))
    vm.free_handle = max(used, 1)
    for handle in range(vm.free_handle, vm.handles.capacity - 1):
        vm.handles.items[handle] = from_int(handle + 1)


cdef uint32_t new_handle(Isolate* vm, Value value) noexcept nogil:
    if vm.free_handle == 0:
        add_free_handles(vm)
    cdef uint32_t handle = vm.free_handle
    vm.free_handle = as_int(vm.handles.items[handle])
    store(vm, vm.handles, &vm.handles.items[handle], value)
    return handle


cdef Value handle_value(Isolate* vm, uint32_t handle) noexcept nogil:
    return vm.handles.items[handle]


cdef void drop_handle(Isolate* vm, uint32_t handle) noexcept nogil:
    vm.handles.items[handle] = from_int(vm.free_handle)
    vm.free_handle = handle
