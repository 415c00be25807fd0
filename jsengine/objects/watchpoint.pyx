"""Firing recurses once for each link of a watched prototype chain, and those are short."""

from jsengine.heap.core_cells_gen cimport KIND_WATCHPOINT, Value, Watchpoint, WeakVector
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.value cimport HOLE
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.vector cimport weak_append


cdef Watchpoint* new_watchpoint(Isolate* vm) noexcept nogil:
    cdef Watchpoint* watchpoint = <Watchpoint*>allocate_old(&vm.heap, KIND_WATCHPOINT, sizeof(Watchpoint))
    watchpoint.intact = True
    return watchpoint


cdef void add_dependent(Isolate* vm, Watchpoint* watchpoint, Watchpoint* dependent) noexcept nogil:
    cdef WeakVector* dependents = watchpoint.dependents
    if not watchpoint.intact:
        fire_watchpoint(dependent, <Invalidation>watchpoint.reason)
    elif dependents == NULL or dependents.items[dependents.used - 1] != <Value>dependent:
        store(vm, watchpoint, &watchpoint.dependents, weak_append(vm, dependents, dependent))


cdef void fire_watchpoint(Watchpoint* watchpoint, Invalidation reason) noexcept nogil:
    if watchpoint == NULL or not watchpoint.intact:
        return
    cdef WeakVector* dependents = watchpoint.dependents
    cdef size_t index
    watchpoint.intact, watchpoint.reason = False, reason
    watchpoint.dependents = NULL
    if dependents != NULL:
        for index in range(dependents.used):
            if dependents.items[index] != HOLE:
                fire_watchpoint(<Watchpoint*>dependents.items[index], reason)
