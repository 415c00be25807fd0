"""A service's `settings` are those that hold, followed by those that were asked for."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from jsengine.base.icu cimport Address, Closer, U_MEMORY_ALLOCATION_ERROR, U_ZERO_ERROR
from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.base.platform cimport on_the_stack, unlikely
from jsengine.base.reserve cimport vital_zeroed
from jsengine.builtins.intl.environment cimport check_icu, require_icu
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.heap cimport allocate, new_external, resize_external
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_INTL_SERVICE
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.intrinsics_gen cimport ROOT_INTL_SERVICES
from jsengine.objects.isolate cimport Isolate, get_root, poll_isolate, set_root, store
from jsengine.objects.vector cimport copy_values, new_old_vector, new_vector

cdef enum:
    # A service may be in any place of one set, whose first place has the one that was used last.
    CACHE_SETS = 64
    CACHE_WAYS = 4

cdef struct Handles:
    Address[MOST_HANDLES] objects
    Closer[MOST_HANDLES] closers


cdef IntlService* allocate_service(Isolate* vm, int kind, size_t count) noexcept nogil:
    cdef size_t size = sizeof(IntlService) + count * sizeof(Value)
    cdef IntlService* service = <IntlService*>allocate(&vm.heap, KIND_INTL_SERVICE, size)
    service.count, service.object_kind = count, kind
    service.handles, service.derived = NULL, NULL
    return service


cdef IntlService* new_service(Isolate* vm) noexcept nogil:
    return allocate_service(vm, 0, 0)


cdef IntlService* resolved_service(Isolate* vm, int kind, void* asked, size_t size, Resolver resolve) except NULL nogil:
    cdef void* resolved = memcpy(on_the_stack(size), asked, size)
    require_icu(vm)
    poll_isolate(vm, POLL_INTERVAL // 10)
    if resolve != NULL:
        resolve(vm, resolved)
    cdef IntlService* service = allocate_service(vm, kind, 2 * size // sizeof(Value))
    memcpy(service.settings, resolved, size)
    memcpy(<char*>service.settings + size, asked, size)
    return service


cdef IntlService* obtain_service(
    Isolate* vm, int kind, void* settings, size_t size, Resolver resolve
) except NULL nogil:
    cdef Vector* cache = <Vector*>get_root(vm, ROOT_INTL_SERVICES)
    cdef uint64_t mixed = kind
    cdef size_t index, way
    cdef IntlService* service
    if unlikely(cache == NULL):
        cache = new_old_vector(vm, CACHE_SETS * CACHE_WAYS)
        set_root(vm, ROOT_INTL_SERVICES, cache)
    for index in range(size // sizeof(Value)):
        mixed = (mixed << 5 | mixed >> 59) + (<uint64_t*>settings)[index]
    cdef Value* places = &cache.items[(mixed * 0x9E3779B97F4A7C15ULL >> 40) % CACHE_SETS * CACHE_WAYS]
    for way in range(<size_t>CACHE_WAYS):
        service = <IntlService*>places[way]
        if service != NULL and <int>service.object_kind == kind:
            if memcmp(<char*>service.settings + size, settings, size) == 0:
                break
    else:
        service = resolved_service(vm, kind, settings, size, resolve)
    if <Value>service != places[0]:
        copy_values(vm, cache, places + 1, places, way)
        store(vm, cache, places, service)
    return service


cdef Value remember_in(Isolate* vm, IntlService* service, size_t index, size_t count, void* value) noexcept nogil:
    if service.derived == NULL:
        store(vm, service, &service.derived, new_vector(vm, count, NULL))
    store(vm, service.derived, &(<Vector*>service.derived).items[index], value)
    return <Value>value


cdef void close_handles(void* data) noexcept nogil:
    cdef Handles* handles = <Handles*>data
    cdef int slot
    for slot in range(<int>MOST_HANDLES):
        if handles.objects[slot] != NULL:
            handles.closers[slot](handles.objects[slot])
    free(handles)


cdef void* keep_handle(
    Isolate* vm, IntlService* service, int slot, void* handle, int* status, Closer close, size_t size
) except NULL nogil:
    if status[0] > U_ZERO_ERROR or handle == NULL:
        if handle != NULL:
            close(handle)
        check_icu(vm, status[0] if status[0] > U_ZERO_ERROR else U_MEMORY_ALLOCATION_ERROR)
    if service.handles == NULL:
        store(
            vm, service, &service.handles,
            new_external(&vm.heap, vital_zeroed(sizeof(Handles)), close_handles, sizeof(Handles)),
        )
    cdef Handles* handles = <Handles*>service.handles.data
    handles.objects[slot], handles.closers[slot] = handle, close
    resize_external(&vm.heap, service.handles, service.handles.size + size)
    # Opening is slow, so the limits are looked at soon.
    vm.heap.limits.countdown -= POLL_INTERVAL // 10
    return handle


cdef void clear_settings(void* settings, size_t size) noexcept nogil:
    cdef size_t index
    for index in range(size // sizeof(Value)):
        (<Value*>settings)[index] = UNDEFINED
