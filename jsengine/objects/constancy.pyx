"""Slots share the bits of `changing`, by their remainders."""

from libc.stdint cimport UINT64_MAX, uint32_t, uint64_t

from jsengine.heap.core_cells_gen cimport Shape, Watchpoint
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.watchpoint cimport FIRED_BY_OBJECT_CHANGE, fire_watchpoint, new_watchpoint


cdef inline uint64_t bit_of_slot(uint32_t slot) noexcept nogil:
    return 1ULL << slot % 64


cdef void distrust_shape(Shape* shape) noexcept nogil:
    fire_watchpoint(shape.constancy, FIRED_BY_OBJECT_CHANGE)
    shape.constancy, shape.changing = NULL, UINT64_MAX


cdef void note_cached_store(Shape* shape, uint32_t slot) noexcept nogil:
    cdef uint64_t bits = bit_of_slot(slot) if slot < shape.count else UINT64_MAX
    if bits & ~shape.changing:
        note_change(shape)
    shape.changing |= bits


cdef Watchpoint* watch_slot(Isolate* vm, Shape* shape, uint32_t slot) noexcept nogil:
    if shape.changing & bit_of_slot(slot):
        return NULL
    if shape.constancy == NULL:
        store(vm, shape, &shape.constancy, new_watchpoint(vm))
    return shape.constancy
