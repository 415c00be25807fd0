"""The host's record of a call whose work goes on after its first turn, and of a wait for a result."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.api.entry cimport ContextState, Tally
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.promises_cells_gen cimport CallState, Promise, TimerQueue
from jsengine.objects.isolate cimport Isolate

# How a result crosses to Python.
cdef enum ResultForm:
    RESULT_HANDLE  # as `eval` gives it
    RESULT_COPY
    RESULT_COPY_IF_POSSIBLE
    RESULT_OPAQUE  # a handle that crosses back as exactly that value


cdef class Call:
    cdef object context_reference
    # Where its state was last listed in its context's timer queue.
    cdef uint32_t slot
    cdef public double deadline
    cdef readonly double time_limit
    cdef readonly unsigned long thread
    cdef Tally tally
    cdef readonly object variables
    cdef readonly list waits
    cdef readonly dict tasks
    cdef readonly bint has_timers
    cdef public bint is_answered
    # These are the event loop's alone.
    cdef public object home
    cdef public object stop
    cdef public object finished_tasks
    cdef public object expiry
    cdef public bint has_expired


cdef class Pending:
    cdef public Call call
    cdef readonly ContextState context
    cdef readonly object promise
    cdef public double deadline
    cdef readonly uint64_t terminations
    cdef readonly bint is_nested
    cdef readonly bint is_for_idleness
    cdef readonly bint is_watching
    cdef readonly bint left_jobs
    cdef ResultForm form
    # Whether, once it has its result, it goes on for what the call has left to do soon.
    cdef public bint lingers
    cdef object module
    # What visits.begin needs, if the isolate was not free to start the call.
    cdef readonly tuple start
    # These are the event loop's alone.
    cdef public object home
    cdef public object former_home
    cdef public bint is_over
    cdef public object on_over
    cdef public double lingers_until
    cdef public object result
    cdef public object error


cdef Call new_call(ContextState context, double deadline, double time_limit)
# The record of the running call, made if need be. The first touches no cell, so a script may be paused anywhere.
cdef Call unlinked_running_call(Isolate* vm)
cdef Call running_call(Isolate* vm)
cdef TimerQueue* timer_queue_of(ContextState context, Isolate* vm) noexcept
# NULL unless the call has timers, tasks, waits or parked jobs, or is about to run.
cdef CallState* listed_state(Call call, ContextState context) noexcept
# Lists the state, and links it to the record if it has none.
cdef int adopt_state(Call call, ContextState context, Isolate* vm, CallState* state) except -1
# Brings the record up to date, and lets go of what the call no longer needs.
cdef int tidy_call(Call call, ContextState context, Isolate* vm, CallState* state) except -1
# For the running call, when it has a scope and its turn is over.
cdef int end_turn(ContextState context, Isolate* vm) except -1
cdef int stop_running_call(ContextState context, Isolate* vm, object error) except -1
# If the result is a promise's handle, waiting for that will mean waiting for the running call.
cdef int note_result(Isolate* vm, object result) except -1
cdef Pending new_pending(ContextState context, Call call, double deadline)
# Makes the running call wait for the promise.
cdef int watch_promise(Pending pending, Isolate* vm, Promise* promise) except -1
# The value of a promise that has settled, unless this raises its reason. With a module, that one's namespace.
cdef object result_of(ContextState context, Isolate* vm, Promise* promise, ResultForm form, object module)
cdef object result_in_form(ContextState context, Isolate* vm, Value value, ResultForm form)
# Whether the running call is no part of another, and has timers or host tasks.
cdef bint leaves_work(ContextState context, Isolate* vm) except -1
