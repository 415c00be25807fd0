"""A context's timers and immediates, and the calls that have work under way in it.

A timer is pending from its start until it is cleared or, unless it repeats, fired. For that long it is in its `table`,
under its `id`, and in its call's list.
"""

from libc.stdint cimport uint32_t

from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.promises_cells_gen cimport CallState, Timer, TimerQueue
from jsengine.objects.isolate cimport Isolate

# Zero until the queue is first needed. That never moves, and the owner must drop the handle.
cdef struct HeldTimerQueue:
    TimerQueue* queue
    uint32_t handle

cdef TimerQueue* open_timer_queue(Isolate* vm, HeldTimerQueue* held) noexcept nogil
# A slot keeps a cell alive for the host, as a handle does, but no longer than the queue.
cdef uint32_t take_slot(Isolate* vm, TimerQueue* queue, void* cell) noexcept nogil
cdef Value slot_value(TimerQueue* queue, uint32_t slot) noexcept nogil
cdef void free_slot(TimerQueue* queue, uint32_t slot) noexcept nogil
# A call's state keeps its slot while it has timers or `is_held`.
cdef void list_call(Isolate* vm, TimerQueue* queue, CallState* state) noexcept nogil
cdef void unlist_call_if_idle(TimerQueue* queue, CallState* state) noexcept nogil

# A referenced timer of the running call that does not repeat. A delay of 0 milliseconds makes it an immediate.
cdef Timer* start_timer(
    Isolate* vm, TimerQueue* queue, Collection* table, Value id, Value callback, Value receiver, int delay
) except NULL nogil
cdef int clear_timer(Isolate* vm, Timer* timer) except -1 nogil
cdef void set_timer_referenced(Timer* timer, bint is_referenced) noexcept nogil
cdef int discard_timers(Isolate* vm, CallState* state) except -1 nogil

# The timer or immediate whose turn it is, or NULL if none is due.
cdef Timer* next_timer(Isolate* vm, TimerQueue* queue) noexcept nogil
# When there will be one, by the monotonic clock. The second may be early, if the call has very many.
cdef double first_due_time(Isolate* vm, TimerQueue* queue) noexcept nogil
cdef double first_due_time_of(Isolate* vm, TimerQueue* queue, CallState* state) noexcept nogil
# Sets a call's timers aside for as long as it is their turn. `run_timers` runs those first.
cdef int park_timers(Isolate* vm, TimerQueue* queue, CallState* state) except -1 nogil
# Runs the running call's timers for as long as it is their turn, each followed by the jobs. Returns early whenever the
# host has something to do, and at the latest after a millisecond.
cdef int run_timers(Isolate* vm, TimerQueue* queue) except -1 nogil
