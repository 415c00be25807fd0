"""A box is constant until it is reassigned; going from undefined to a first value, as a `var` does, is no change."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Box, KIND_BOX, Value, Watchpoint
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.value cimport HOLE, UNDEFINED
from jsengine.objects.isolate cimport Isolate, intrinsic, store
from jsengine.objects.watchpoint cimport FIRED_BY_ASSIGNMENT, fire_watchpoint, new_watchpoint


cdef Box* new_box(Isolate* vm, Value value, uint32_t flags) noexcept nogil:
    cdef Box* box = <Box*>allocate_old(&vm.heap, KIND_BOX, sizeof(Box))
    box.flags = flags
    store(vm, box, &box.value, value)
    return box


cdef Value box_value(Isolate* vm, Box* box) noexcept nogil:
    cdef int number = box.flags >> BOX_INTRINSIC_SHIFT
    if unlikely(number):
        set_box(vm, box, <Value>intrinsic(vm, number - 1))
    return box.value


cdef void set_box(Isolate* vm, Box* box, Value value) noexcept nogil:
    box.flags &= (1 << BOX_INTRINSIC_SHIFT) - 1
    if value != box.value:
        if box.constancy != NULL or (box.value != HOLE and box.value != UNDEFINED):
            box.flags |= BOX_VARIES
            fire_watchpoint(box.constancy, FIRED_BY_ASSIGNMENT)
        store(vm, box, &box.value, value)


cdef Watchpoint* box_constancy(Isolate* vm, Box* box) noexcept nogil:
    if box.flags & BOX_VARIES:
        return NULL
    if box.constancy == NULL:
        store(vm, box, &box.constancy, new_watchpoint(vm))
    return box.constancy
