"""The ways into an isolate from Python, and out of it again.

All Python-facing work is an Operation that `perform` runs with the GIL held. An engine function that fails there raises
the pending exception in Python (tools/build/rewrite.py sees to that), so operations use Python's exceptions alone. In
the other direction `call_python` runs a Callback and throws in JavaScript whatever that raises.

A script loses the GIL after a millisecond only between `start_running` and `stop_running`, which takes it back.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from jsengine.api.cpython cimport PyThreadState, SharedFlag, SharedInt
from jsengine.base.lock cimport SpinLock
from jsengine.base.platform cimport monotonic_seconds, unlikely
from jsengine.heap.core_cells_gen cimport Realm, Value
from jsengine.heap.promises_cells_gen cimport TaskScope
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.execution.side_stack cimport SideStack
from jsengine.runtime.execution.timers cimport HeldTimerQueue
from jsengine.runtime.operations.calls cimport try_call

cdef enum StopCause:
    CAUSE_NONE
    CAUSE_TIME
    CAUSE_CPU
    CAUSE_TERMINATE
    CAUSE_CANCEL
    CAUSE_CLOSE
    CAUSE_EXCEPTION  # IsolateCore.stop_error

# Values of `Embedder.owner` that are no thread's.
cdef enum:
    NO_OWNER = 0
    HANDED_OVER = 1
    IN_FLIGHT = 2

# The limits of one call, which may enter several times.
cdef struct Turn:
    double deadline
    double time_limit

# What one call has used so far.
cdef struct Tally:
    double cpu_seconds
    Py_ssize_t python_bytes  # that it has added to live containers

# Processor time. Reading its clock costs more than a short call does, so of short runs only a sample is timed.
cdef struct Meter:
    int runs_to_skip
    int runs_skipped
    double mark  # the thread's clock when the run was last charged for; 0 while it is not being timed
    double run_seconds
    double typical_seconds
    double next_reading

# What `vm.embedder` points at. The first group changes in the core's critical section, and the rest belong to the
# thread that is inside.
cdef struct Embedder:
    void* core
    unsigned long owner
    void* greenlet
    double handed_over_at
    SharedInt requested_stop  # a StopCause

    int depth
    void* context
    Turn turn  # of the running call
    double deadline  # that one's, or an earlier one that a host function has set
    double paused_seconds  # in a debugger, so far; they put off every deadline
    StopCause stop_cause
    bint running
    bint is_attended  # `stop_running` has more to do than to clear `running`
    Meter meter
    Tally tally
    SideRun* side  # while the script is on a side stack
    PyThreadState* detached
    double gil_due
    double gil_scarce_until
    double signals_due
    SpinLock links_lock
    void* dead_links
    # While the isolate is being recorded, told whenever `running` is about to change.
    void (*on_switch)(Isolate* vm, bint running) noexcept nogil

# A script on a side stack. It pauses to have `callback` called, or with none to be moved to a worker.
cdef struct SideRun:
    SideStack* stack
    void* callback
    void* detail
    Value result
    double slice_end  # infinite on a worker

# What to go back to on leaving. The deadlines are less the isolate's `paused_seconds`.
cdef struct Entrance:
    Realm* realm
    void* context
    void* isolate
    double deadline
    bint is_outermost
    # Set if this began a call inside another, whose record is then an owned reference.
    bint interrupts_call
    TaskScope* scope
    void* call
    Turn turn
    Tally tally


cdef class IsolateCore:
    cdef Isolate* vm
    cdef Embedder embedder
    cdef SharedFlag closed
    cdef size_t memory_limit
    cdef uint64_t serial
    cdef Py_ssize_t exported_buffers
    # Dropped while a thread was inside. A negative one is that of a finished buffer export; a closed context
    # stands for all of its own.
    cdef list dropped_handles
    cdef dict referents
    cdef dict wrappers
    cdef dict pins
    cdef Py_ssize_t pins_due
    cdef object pacer
    cdef dict held_promises
    cdef object stop_error
    cdef object recorder
    cdef object tracer
    # The running call's record, if it has one; the flights.Flight that has the isolate; who waits for it, in order.
    cdef object call
    cdef readonly object _flight
    cdef list queue
    cdef object __weakref__


cdef class ContextState:
    cdef IsolateCore core
    cdef Realm* realm
    cdef uint32_t realm_handle
    cdef uint64_t serial
    cdef int depth
    cdef SharedFlag closed
    cdef double time_limit
    cdef double cpu_limit
    cdef double cpu_seconds
    cdef HeldTimerQueue timers
    # Kept by the event loop: how many calls wait, how many of those have not begun, how many host tasks are unsettled,
    # and whether `close` is waiting for these.
    cdef readonly SharedInt _wait_count
    cdef readonly SharedInt _queued_count
    cdef readonly SharedInt _task_count
    cdef public SharedFlag _is_closing
    # Handles that last as long as the context: prototypes by their exposed class, and the host's objects by name.
    cdef dict retained
    cdef readonly SharedInt _terminations
    cdef public object _host
    # A values.converters.Converters, or None.
    cdef public object _converters
    cdef object __weakref__

ctypedef object (*Operation)(ContextState context, Isolate* vm, object subject, void* detail)
ctypedef Value (*Callback)(ContextState context, Isolate* vm, void* detail) except NULL


cdef inline Embedder* embedder_of(Isolate* vm) noexcept nogil:
    return <Embedder*>vm.embedder


cdef inline Turn new_turn(ContextState context, double time_limit) noexcept:
    return Turn(INFINITY if time_limit == INFINITY else monotonic_seconds() + time_limit, time_limit)


cdef inline void set_running(Isolate* vm, bint running) noexcept nogil:
    if unlikely(embedder_of(vm).on_switch != NULL):
        embedder_of(vm).on_switch(vm, running)
    embedder_of(vm).running = running


cdef inline void start_running(Isolate* vm) noexcept nogil:
    set_running(vm, True)
    embedder_of(vm).meter.runs_to_skip -= 1
    if unlikely(embedder_of(vm).meter.runs_to_skip < 0):
        start_attending(embedder_of(vm))


cdef inline void stop_running(Isolate* vm) noexcept nogil:
    set_running(vm, False)
    if unlikely(embedder_of(vm).is_attended):
        stop_attending(embedder_of(vm))


cdef inline Value run_function(Isolate* vm, Value callee, Value this, Value* values, size_t count) except NULL nogil:
    start_running(vm)
    cdef Value result = try_call(vm, callee, this, values, count)
    stop_running(vm)
    return result


# `turn` is NULL for the default one. The outermost operation is followed by promise jobs.
cdef object perform(ContextState context, Operation operation, object subject, void* detail, const Turn* turn)
# The context's time limit; but what a host function asks of it has that of the call which the function serves.
cdef Turn default_turn(ContextState context) except *
# The steps of that, for callers that leave the isolate to a worker. `admit` may bring the deadline forward, and
# `stack_base` must be above the caller's locals. The isolate may be free while others wait for it.
cdef int admit(ContextState context, Turn* turn) except -1
cdef bint is_free(IsolateCore isolate) noexcept
cdef int lock_isolate(ContextState context, double deadline) except -1
# False if the isolate is not to be had now. The ticket is then in its queue, and will get a call of `wake`.
cdef bint lock_or_queue(ContextState context, object ticket) except -1
cdef bint holds_isolate(Embedder* embedder) except -1
cdef void* current_greenlet() except? NULL
# In the isolate's critical section.
cdef int own_isolate(Embedder* embedder, void* greenlet) noexcept
cdef int enter_context(ContextState context, Entrance* entrance, Turn turn, char* stack_base) except -1
cdef int leave_context(ContextState context, Entrance* entrance) except -1
cdef int clean_up_after(ContextState context, Isolate* vm, object error) except -1
# Sets aside the running call, so that another can run, and goes back to it.
cdef void interrupt_call(ContextState context, Entrance* entrance, Turn turn) noexcept
cdef void resume_call(ContextState context, Entrance* entrance) noexcept
# Runs the promise jobs, other calls' too, and reports unhandled rejections.
cdef int drain_jobs(ContextState context, Isolate* vm) except -1
# True if there were any. What takes them may have queued jobs.
cdef bint report_rejections(ContextState context, Isolate* vm) except -1
# What `call_python` does on the thread's own stack. NULL if it threw.
cdef Value guard_callback(Isolate* vm, Callback callback, void* detail) noexcept
cdef void charge_cpu_seconds(Embedder* embedder, double seconds) noexcept nogil
cdef void start_attending(Embedder* embedder) noexcept nogil
cdef void stop_attending(Embedder* embedder) noexcept nogil
# Only between `start_running` and `stop_running`.
cdef void release_gil(Embedder* embedder) noexcept nogil
cdef Value call_python(Isolate* vm, Callback callback, void* detail) except NULL nogil
# Always fails.
cdef int stop_for(Isolate* vm, StopCause cause) except -1 nogil
# The Python object of the current realm, or else of the one that was entered.
cdef ContextState running_context(Isolate* vm)
cdef bint is_closed(ContextState context) noexcept
# Safe at any time, from any thread.
cdef void release_handle(IsolateCore isolate, uint32_t handle) noexcept
# So are these two, in the isolate's critical section.
cdef void request_stop(IsolateCore isolate, StopCause cause) noexcept
cdef void free_if_unused(IsolateCore isolate) noexcept
cdef int release_dropped(IsolateCore isolate) except -1
