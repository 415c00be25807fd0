"""Timers with one delay are due in the order of their starts, so each delay has a plain list, and only the lists are
kept in a heap. A list's `due` is its key there, and may lag behind its first timer's.

The loop alternates between two phases, as Node's does: the timers that were due when the phase began, and then the
immediates that were queued when that one began. An immediate's `due` is its place in the order.
"""

from libc.math cimport INFINITY
from libc.stdint cimport SIZE_MAX, uint32_t

from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport monotonic_seconds
from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport Array, Value
from jsengine.heap.heap cimport allocate, allocate_old
from jsengine.heap.promises_cells_gen cimport (
    CallState, JobQueue, KIND_TIMER, KIND_TIMER_LIST, KIND_TIMER_QUEUE, TaskScope, Timer, TimerList, TimerQueue,
)
from jsengine.heap.value cimport HOLE, UNDEFINED, as_int, from_int
from jsengine.objects.array cimport array_push, new_array, reserve_items, set_item
from jsengine.objects.isolate cimport Isolate, TERMINATION, new_handle, store
from jsengine.objects.vector cimport grow_vector, new_vector
from jsengine.runtime.data.ordered_table cimport collection_delete, collection_get, collection_put, new_internal_map
from jsengine.runtime.execution.jobs cimport (
    call_as_task, current_scope, enter_task_scope, job_queue, next_job, run_jobs,
)

cdef enum:
    FIRST_SLOT_COUNT = 8
    MOST_TIMERS_SEARCHED = 32
    TIMERS_BETWEEN_LOOKS_AT_THE_CLOCK = 16

cdef const double BATCH_SECONDS = 0.0005


cdef TimerList* new_timer_list(Isolate* vm, int delay) noexcept nogil:
    cdef TimerList* timers = <TimerList*>allocate(&vm.heap, KIND_TIMER_LIST, sizeof(TimerList))
    timers.first = timers.last = NULL
    timers.delay = delay
    return timers


cdef TimerQueue* open_timer_queue(Isolate* vm, HeldTimerQueue* held) noexcept nogil:
    cdef TimerQueue* queue = held.queue
    if queue == NULL:
        held.queue = queue = <TimerQueue*>allocate_old(&vm.heap, KIND_TIMER_QUEUE, sizeof(TimerQueue))
        held.handle = new_handle(vm, <Value>queue)
        store(vm, queue, &queue.immediates, new_timer_list(vm, 0))
        store(vm, queue, &queue.heap, new_array(vm))
        store(vm, queue, &queue.lists, new_internal_map(vm))
        store(vm, queue, &queue.slots, new_vector(vm, FIRST_SLOT_COUNT, UNDEFINED))
        link_free_slots(queue, 1)
    return queue


# Slots. A free one holds the number of the next, and 0 is never used.

cdef void link_free_slots(TimerQueue* queue, uint32_t first) noexcept nogil:
    cdef uint32_t slot
    for slot in reversed(range(first, queue.slots.capacity)):
        free_slot(queue, slot)


cdef uint32_t take_slot(Isolate* vm, TimerQueue* queue, void* cell) noexcept nogil:
    cdef uint32_t slot = queue.slots.capacity
    if queue.free_slot == 0:
        store(vm, queue, &queue.slots, grow_vector(vm, queue.slots, 2 * <size_t>slot, UNDEFINED))
        link_free_slots(queue, slot)
    slot = queue.free_slot
    queue.free_slot = as_int(queue.slots.items[slot])
    store(vm, queue.slots, &queue.slots.items[slot], cell)
    return slot


cdef Value slot_value(TimerQueue* queue, uint32_t slot) noexcept nogil:
    return queue.slots.items[slot]


cdef void free_slot(TimerQueue* queue, uint32_t slot) noexcept nogil:
    queue.slots.items[slot] = from_int(queue.free_slot)
    queue.free_slot = slot


cdef void list_call(Isolate* vm, TimerQueue* queue, CallState* state) noexcept nogil:
    if state.slot == 0:
        state.slot = take_slot(vm, queue, state)


cdef void unlist_call_if_idle(TimerQueue* queue, CallState* state) noexcept nogil:
    if state.slot != 0 and state.timers == NULL and not state.is_held:
        free_slot(queue, state.slot)
        state.slot = 0


# The heap of lists

cdef inline TimerList* list_at(Array* heap, uint32_t index) noexcept nogil:
    return <TimerList*>heap.items[index]


cdef inline void place_list(Isolate* vm, Array* heap, uint32_t index, TimerList* timers) noexcept nogil:
    timers.index = index
    set_item(vm, heap, index, <Value>timers)


cdef void sift(Isolate* vm, Array* heap, uint32_t index, TimerList* timers) noexcept nogil:
    """Puts the list where it belongs, starting from a place that is free."""
    cdef uint32_t child
    while index > 0 and timers.due < list_at(heap, (index - 1) // 2).due:
        place_list(vm, heap, index, list_at(heap, (index - 1) // 2))
        index = (index - 1) // 2
    while 2 * index + 1 < heap.count:
        child = 2 * index + 1
        if child + 1 < heap.count and list_at(heap, child + 1).due < list_at(heap, child).due:
            child += 1
        if timers.due <= list_at(heap, child).due:
            break
        place_list(vm, heap, index, list_at(heap, child))
        index = child
    place_list(vm, heap, index, timers)


cdef int remove_list(Isolate* vm, TimerQueue* queue, TimerList* timers) except -1 nogil:
    cdef Array* heap = queue.heap
    cdef TimerList* last = list_at(heap, heap.count - 1)
    heap.count -= 1
    heap.length = heap.count
    heap.items[heap.count] = HOLE
    if last != timers:
        sift(vm, heap, timers.index, last)
    if queue.recent == timers:
        queue.recent = NULL
    return collection_delete(vm, queue.lists, from_int(timers.delay))


cdef TimerList* list_for(Isolate* vm, TimerQueue* queue, int delay, double due) except NULL nogil:
    """Only the list that was asked for last may be empty, so that setting and clearing one timer is cheap."""
    if delay == 0:
        return queue.immediates
    if queue.recent != NULL:
        if queue.recent.delay == delay:
            if queue.recent.due == INFINITY:
                queue.recent.due = due
                sift(vm, queue.heap, queue.recent.index, queue.recent)
            return queue.recent
        if queue.recent.first == NULL:
            remove_list(vm, queue, queue.recent)
    cdef TimerList* timers = <TimerList*>collection_get(vm, queue.lists, from_int(delay))
    if <Value>timers == HOLE:
        timers = new_timer_list(vm, delay)
        timers.due = due
        reserve_items(vm, queue.heap, queue.heap.count + <size_t>1)
        collection_put(vm, queue.lists, from_int(delay), <Value>timers)
        array_push(vm, queue.heap, <Value>timers)
        sift(vm, queue.heap, queue.heap.count - 1, timers)
    store(vm, queue, &queue.recent, timers)
    return timers


cdef Timer* earliest_timer(Isolate* vm, TimerQueue* queue) noexcept nogil:
    cdef TimerList* timers
    cdef double due
    while queue.heap.count:
        timers = list_at(queue.heap, 0)
        due = INFINITY if timers.first == NULL else timers.first.due
        if due <= timers.due or queue.heap.count == 1:
            return timers.first
        timers.due = due
        sift(vm, queue.heap, 0, timers)
    return NULL


# Timers

cdef inline void append_timer(Isolate* vm, TimerList* timers, Timer* timer) noexcept nogil:
    store(vm, timer, &timer.list, timers)
    store(vm, timer, &timer.previous, timers.last)
    if timers.last == NULL:
        store(vm, timers, &timers.first, timer)
    else:
        store(vm, timers.last, &timers.last.next, timer)
    store(vm, timers, &timers.last, timer)


cdef int unlink_timer(Isolate* vm, Timer* timer) except -1 nogil:
    cdef TimerList* timers = timer.list
    if timers == NULL:
        return 0
    if timer.previous == NULL:
        store(vm, timers, &timers.first, timer.next)
    else:
        store(vm, timer.previous, &timer.previous.next, timer.next)
    if timer.next == NULL:
        store(vm, timers, &timers.last, timer.previous)
    else:
        store(vm, timer.next, &timer.next.previous, timer.previous)
    timer.list = NULL
    timer.previous = timer.next = NULL
    if timers.first == NULL and timers.delay != 0 and timers != timer.queue.recent:
        remove_list(vm, timer.queue, timers)
    return 0


cdef Timer* start_timer(
    Isolate* vm, TimerQueue* queue, Collection* table, Value id, Value callback, Value receiver, int delay
) except NULL nogil:
    cdef TaskScope* scope = current_scope(vm)
    cdef CallState* state = scope.state
    cdef Timer* timer = <Timer*>allocate(&vm.heap, KIND_TIMER, sizeof(Timer))
    timer.delay = delay
    timer.list = NULL
    timer.previous = timer.next = timer.newer = timer.older = NULL
    timer.queue, timer.scope, timer.table = queue, scope, table
    timer.id, timer.callback, timer.receiver = id, callback, receiver
    timer.repeats = False
    timer.is_referenced = True
    if delay == 0:
        queue.immediates_started += 1
        timer.due = queue.immediates_started
    else:
        timer.due = monotonic_seconds() + delay * 0.001
    # These can fail, so they come before the timer is linked anywhere.
    cdef TimerList* timers = list_for(vm, queue, delay, timer.due)
    collection_put(vm, table, id, <Value>timer)
    append_timer(vm, timers, timer)
    list_call(vm, queue, state)
    if state.timers != NULL:
        store(vm, timer, &timer.older, state.timers)
        store(vm, state.timers, &state.timers.newer, timer)
    store(vm, state, &state.timers, timer)
    state.outstanding += 1
    queue.pending += 1
    queue.referenced += 1
    return timer


cdef void set_timer_referenced(Timer* timer, bint is_referenced) noexcept nogil:
    timer.queue.referenced += <int>is_referenced - <int>timer.is_referenced
    timer.is_referenced = is_referenced


cdef int clear_timer(Isolate* vm, Timer* timer) except -1 nogil:
    cdef CallState* state = timer.scope.state
    cdef Collection* table = timer.table
    set_timer_referenced(timer, False)
    timer.queue.pending -= 1
    state.outstanding -= 1
    if timer.newer == NULL:
        store(vm, state, &state.timers, timer.older)
    else:
        store(vm, timer.newer, &timer.newer.older, timer.older)
    if timer.older != NULL:
        store(vm, timer.older, &timer.older.newer, timer.newer)
    timer.newer = timer.older = NULL
    timer.table = NULL
    # The host sees to the running call when that stops running.
    if state != current_scope(vm).state:
        unlist_call_if_idle(timer.queue, state)
    unlink_timer(vm, timer)
    collection_delete(vm, table, timer.id)
    return 0


cdef int postpone_interrupt(Limits* limits) except -1 nogil:
    return 0


cdef int discard_timers(Isolate* vm, CallState* state) except -1 nogil:
    """The tables are repacked as they empty, which must not fail: the call may have been stopped for memory."""
    cdef Limits* limits = &vm.heap.limits
    cdef Limits strict = limits[0]
    limits.memory_limit, limits.interrupt = SIZE_MAX // 2, postpone_interrupt
    try:
        while state.timers != NULL:
            clear_timer(vm, state.timers)
    finally:
        limits.memory_limit, limits.interrupt = strict.memory_limit, strict.interrupt
    return 0


# Whose turn it is

cdef Timer* next_timer(Isolate* vm, TimerQueue* queue) noexcept nogil:
    cdef Timer* immediate = queue.immediates.first
    if immediate != NULL and immediate.due <= queue.last_immediate_of_phase:
        return immediate
    cdef Timer* timer = earliest_timer(vm, queue)
    if queue.start_of_phase != 0:
        if timer != NULL and timer.due <= queue.start_of_phase:
            return timer
        queue.start_of_phase = 0
        if immediate != NULL:
            queue.last_immediate_of_phase = queue.immediates_started
            return immediate
    cdef double now
    if timer != NULL:
        now = monotonic_seconds()
        if timer.due <= now:
            queue.start_of_phase = now
            return timer
    queue.last_immediate_of_phase = queue.immediates_started
    return immediate


cdef double first_due_time(Isolate* vm, TimerQueue* queue) noexcept nogil:
    if queue.immediates.first != NULL:
        return 0
    cdef Timer* timer = earliest_timer(vm, queue)
    return INFINITY if timer == NULL else timer.due


cdef double first_due_time_of(Isolate* vm, TimerQueue* queue, CallState* state) noexcept nogil:
    cdef double due = INFINITY
    cdef Timer* timer = state.timers
    for _ in range(MOST_TIMERS_SEARCHED):
        if timer == NULL:
            return due
        if timer.list != NULL:
            due = min(due, timer.due if timer.list.delay != 0 else 0.0)
        timer = timer.older
    return first_due_time(vm, queue)


cdef int park_timers(Isolate* vm, TimerQueue* queue, CallState* state) except -1 nogil:
    cdef Timer* timer = next_timer(vm, queue)
    while timer != NULL and timer.scope.state == state:
        if state.overdue == NULL:
            store(vm, state, &state.overdue, new_timer_list(vm, 0))
        unlink_timer(vm, timer)
        append_timer(vm, state.overdue, timer)
        timer = next_timer(vm, queue)
    return 0


# Running

cdef int repeat_timer(Isolate* vm, Timer* timer) except -1 nogil:
    if timer.table != NULL and vm.exception != TERMINATION:
        append_timer(vm, list_for(vm, timer.queue, timer.delay, timer.due), timer)
    return 0


cdef int fire_timer(Isolate* vm, Timer* timer) except -1 nogil:
    enter_task_scope(vm, timer.scope)
    if not timer.repeats:
        clear_timer(vm, timer)
        return call_as_task(vm, timer.callback, timer.receiver, NULL, 0)
    timer.due = monotonic_seconds() + timer.delay * 0.001
    unlink_timer(vm, timer)
    try:
        return call_as_task(vm, timer.callback, timer.receiver, NULL, 0)
    finally:
        repeat_timer(vm, timer)


cdef int run_timers(Isolate* vm, TimerQueue* queue) except -1 nogil:
    cdef CallState* state = current_scope(vm).state
    cdef JobQueue* jobs = job_queue(vm)
    cdef double end = monotonic_seconds() + BATCH_SECONDS
    cdef uint32_t fired = 0
    cdef Timer* timer
    while next_job(vm) == NULL and jobs.rejections == NULL and not state.is_answered:
        timer = state.overdue.first if state.overdue != NULL else NULL
        if timer == NULL:
            timer = next_timer(vm, queue)
        if timer == NULL or timer.scope.state != state:
            break
        fire_timer(vm, timer)
        run_jobs(vm)
        fired += 1
        if queue.referenced == 0:
            break
        if (fired == 1 or fired % TIMERS_BETWEEN_LOOKS_AT_THE_CLOCK == 0) and monotonic_seconds() > end:
            break
    return 0
