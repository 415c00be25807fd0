# jsengine: cflags -DALWAYS_INLINE
"""The helper scans a cell only if it had GC_MARKED when the loan began. The script then sees that flag, so its barrier
remembers the cell for any pointer that the helper misses. Promotion sets the flag. The helper gives it to any other
cell, and keeps that cell for the next loan.

No cell moves or is freed during a loan, so whatever a slot has held meanwhile is safe to mark. The helper holds the
monitor while it works, and lets go of it between slices for whoever waits.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

from jsengine.base.platform cimport around_fork, atomic_add, atomic_load_pointer, atomic_store_pointer, unlikely
from jsengine.base.service cimport Service, allow_service, start_service, stop_service
from jsengine.base.system cimport (
    enter_monitor, in_forked_child, init_monitor, leave_monitor, notify_monitor, wait_in_monitor,
)
from jsengine.heap.core_cells_gen cimport (
    Cell, FIRST_OBJECT_KIND, KIND_BIGINT, KIND_BOX, KIND_OBJECT, KIND_SCOPE, KIND_STRING, KIND_VECTOR, Value,
)
from jsengine.heap.heap cimport GC_LARGE, GC_MARKED
from jsengine.heap.pointer_maps_gen cimport POINTER_MAPS
from jsengine.heap.spaces cimport CellList, Marking, mark_slot, pop_and_fetch, push_cell, visit_fields
from jsengine.heap.tracing cimport NO_TAIL


cdef extern from * nogil:
    """
    #define js_read_flags(place) __atomic_load_n(place, __ATOMIC_RELAXED)
    #define js_add_flags(place, flags) __atomic_fetch_or(place, flags, __ATOMIC_RELAXED)
    #define js_read_slot(place) __atomic_load_n(place, __ATOMIC_RELAXED)
    """
    uint8_t read_flags "js_read_flags"(uint8_t* place) noexcept
    void add_flags "js_add_flags"(uint8_t* place, uint8_t flags) noexcept
    Value read_slot "js_read_slot"(Value* place) noexcept

cdef enum:
    SLICE_CELLS = 256
    LOOKAHEAD = 16
    # Fewer are scanned sooner than they are handed over.
    FEWEST_WORTH_A_LOAN = 256

# Its monitor guards the queue, and each Marking that is lent.
cdef Service helper
cdef Marking* queue
cdef int64_t waiters


cdef inline bint has_steady_layout(Cell* cell) noexcept nogil:
    """Each word that is traced in it always holds a value, and marking it takes nothing else."""
    if cell.kind in (KIND_OBJECT, KIND_STRING, KIND_VECTOR, KIND_SCOPE, KIND_BIGINT, KIND_BOX):
        return True
    return cell.kind >= FIRST_OBJECT_KIND and POINTER_MAPS[cell.kind].tail == NO_TAIL


cdef inline void mark_changing_slot(void* marking, Value* slot) noexcept nogil:
    cdef Value value = read_slot(slot)
    mark_slot(marking, &value)


cdef inline void help_with_cell(Marking* marking, Cell* cell) noexcept nogil:
    cdef uint8_t flags = read_flags(&cell.gc)
    if unlikely(flags & GC_LARGE or not has_steady_layout(cell)):
        push_cell(&marking.declined, cell)
    elif unlikely(not flags & GC_MARKED):
        add_flags(&cell.gc, GC_MARKED)
        push_cell(&marking.flagged, cell)
    else:
        visit_fields(cell, mark_changing_slot, marking)
        marking.helped_bytes += cell.words * sizeof(Value)


cdef void mark_slice(Marking* marking) noexcept nogil:
    cdef Value[LOOKAHEAD] fetching
    cdef size_t added = 0, taken = 0
    while True:
        while marking.grey.count and added - taken < LOOKAHEAD and added < SLICE_CELLS:
            fetching[added % LOOKAHEAD] = <Value>pop_and_fetch(&marking.grey)
            added += 1
        if taken == added:
            return
        help_with_cell(marking, <Cell*>fetching[taken % LOOKAHEAD])
        taken += 1


cdef void leave_queue(Marking* marking) noexcept nogil:
    cdef Marking** link = &queue
    while link[0] != NULL and link[0] != marking:
        link = &link[0].next
    if link[0] != NULL:
        link[0] = marking.next


cdef void* keep_helping(void* unused) noexcept nogil:
    enter_monitor(&helper.monitor)
    while not helper.must_stop:
        if queue == NULL or atomic_add(&waiters, 0):
            wait_in_monitor(&helper.monitor, INFINITY)
        elif queue.grey.count:
            mark_slice(queue)
        else:
            atomic_store_pointer(&queue.is_stuck, queue)
            leave_queue(queue)
    leave_monitor(&helper.monitor)
    return NULL


cdef void interrupt_helper() noexcept nogil:
    atomic_add(&waiters, 1)
    enter_monitor(&helper.monitor)
    atomic_add(&waiters, -1)


cdef void release_helper() noexcept nogil:
    if queue != NULL:
        notify_monitor(&helper.monitor)
    leave_monitor(&helper.monitor)


cdef void lend_marking(Marking* marking) noexcept nogil:
    global queue
    interrupt_helper()
    marking.is_lent, marking.is_stuck, marking.next = True, NULL, queue
    queue = marking
    start_service(&helper, keep_helping)
    release_helper()


cdef void make_grey(Marking* marking, CellList* cells) noexcept nogil:
    cdef size_t index
    for index in range(cells.count):
        push_cell(&marking.grey, cells.items[index])
    cells.count = 0


cdef void recall_marking(Marking* marking) noexcept nogil:
    if not marking.is_lent:
        return
    interrupt_helper()
    leave_queue(marking)
    release_helper()
    marking.is_lent = False
    make_grey(marking, &marking.flagged)
    make_grey(marking, &marking.declined)


cdef bint is_being_helped(Marking* marking) noexcept nogil:
    return marking.is_lent and atomic_load_pointer(&marking.is_stuck) == NULL


cdef bint awaits_new_loan(Marking* marking) noexcept nogil:
    return marking.is_lent and not is_being_helped(marking) and marking.flagged.count >= FEWEST_WORTH_A_LOAN


cdef void stop_helper() noexcept nogil:
    global queue
    atomic_add(&waiters, 1)
    stop_service(&helper)
    queue = NULL


cdef void allow_helper() noexcept nogil:
    atomic_add(&waiters, -1)
    allow_service(&helper)


cdef void forget_waiters() noexcept nogil:
    global waiters
    waiters = 0


init_monitor(&helper.monitor)
around_fork(stop_helper, allow_helper)
in_forked_child(forget_waiters)
