"""The ways into an isolate from Python, and out of it again.

All Python-facing work is an Operation that `perform` runs with the GIL held. An engine function that fails there raises
the pending exception in Python (tools/build/rewrite.py sees to that), so operations use Python's exceptions alone. In
the other direction `call_python` runs a Callback and throws in JavaScript whatever that raises.

A script loses the GIL after a millisecond only between `start_running` and `stop_running`, which takes it back.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from jsengine.api.cpython cimport PyThreadState, PyThread_type_lock
from jsengine.base.lock cimport SpinLock
from jsengine.base.platform cimport monotonic_seconds, unlikely
from jsengine.heap.core_cells_gen cimport Realm, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.operations.calls cimport try_call

cdef enum StopCause:
    CAUSE_NONE
    CAUSE_TIME
    CAUSE_TERMINATE
    CAUSE_CLOSE
    CAUSE_EXCEPTION  # IsolateCore.stop_error

# What `vm.embedder` points at. The GIL guards the first group, and the rest belong to the thread that is inside.
cdef struct Embedder:
    void* core
    unsigned long owner
    void* greenlet
    int waiters
    PyThread_type_lock handoff
    StopCause requested_stop

    int depth
    void* context
    double deadline
    uint64_t call
    StopCause stop_cause
    bint running
    PyThreadState* detached
    double gil_due
    double gil_scarce_until
    double signals_due
    SpinLock links_lock
    void* dead_links
    # While the isolate is being recorded, told whenever `running` is about to change.
    void (*on_switch)(Isolate* vm, bint running) noexcept nogil

# One outermost call, which may enter several times as it waits. Its number marks the timers and tasks it starts.
cdef struct Turn:
    double deadline
    uint64_t call


cdef class IsolateCore:
    cdef Isolate* vm
    cdef Embedder embedder
    cdef bint closed
    cdef size_t memory_limit
    cdef uint64_t serial
    cdef Py_ssize_t exported_buffers
    # Dropped while a thread was inside. A negative one is that of a finished buffer export.
    cdef list dropped_handles
    cdef dict referents
    cdef dict wrappers
    cdef dict pins
    cdef Py_ssize_t pins_due
    cdef object pacer
    cdef dict held_promises
    cdef object stop_error
    cdef object recorder
    cdef object __weakref__


cdef class ContextState:
    cdef IsolateCore core
    cdef Realm* realm
    cdef uint32_t realm_handle
    cdef uint64_t serial
    cdef int depth
    cdef bint closed
    cdef double time_limit
    # Handles that last as long as the context: prototypes by their exposed class, and the host's objects by name.
    cdef dict retained
    cdef readonly uint64_t _terminations
    cdef public object _host
    # A values.converters.Converters, or None.
    cdef public object _converters
    cdef object __weakref__

ctypedef object (*Operation)(ContextState context, Isolate* vm, object subject, void* detail)
ctypedef Value (*Callback)(ContextState context, Isolate* vm, void* detail) except NULL


cdef inline Embedder* embedder_of(Isolate* vm) noexcept nogil:
    return <Embedder*>vm.embedder


cdef inline Turn new_turn(ContextState context, double time_limit) noexcept:
    context.core.serial += 1
    return Turn(INFINITY if time_limit == INFINITY else monotonic_seconds() + time_limit, context.core.serial)


cdef inline void set_running(Isolate* vm, bint running) noexcept nogil:
    if unlikely(embedder_of(vm).on_switch != NULL):
        embedder_of(vm).on_switch(vm, running)
    embedder_of(vm).running = running


cdef inline void start_running(Isolate* vm) noexcept nogil:
    set_running(vm, True)


cdef inline void stop_running(Isolate* vm) noexcept nogil:
    set_running(vm, False)
    if unlikely(embedder_of(vm).detached != NULL):
        retake_gil(embedder_of(vm))


cdef inline Value run_function(Isolate* vm, Value callee, Value this, Value* values, size_t count) except NULL nogil:
    start_running(vm)
    cdef Value result = try_call(vm, callee, this, values, count)
    stop_running(vm)
    return result


# `turn` is NULL for a new call under the context's time limit. The outermost operation is followed by promise jobs.
cdef object perform(ContextState context, Operation operation, object subject, void* detail, const Turn* turn)
# Runs the promise jobs and reports unhandled rejections.
cdef int drain_jobs(ContextState context, Isolate* vm) except -1
cdef Value call_python(Isolate* vm, Callback callback, void* detail) except NULL nogil
cdef void retake_gil(Embedder* embedder) noexcept nogil
# Always fails.
cdef int stop_for(Isolate* vm, StopCause cause) except -1 nogil
# The Python object of the current realm, or else of the one that was entered.
cdef ContextState running_context(Isolate* vm)
cdef bint is_closed(ContextState context) noexcept
# These two are safe at any time, from any thread.
cdef void release_handle(IsolateCore isolate, uint32_t handle) noexcept
cdef void free_if_unused(IsolateCore isolate) noexcept
cdef int release_dropped(IsolateCore isolate) except -1
