# jsengine: python
"""Isolates and contexts as Python holds them: who is inside, for how long, and who has the GIL.

The GIL guards an isolate's lock, so taking it uncontended is two plain stores. A thread that leaves hands the isolate
straight to a waiter, which could otherwise starve: it gets the GIL only while the owner is inside.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from jsengine.api.cpython cimport (
    PY_LOCK_ACQUIRED, PyErr_CheckSignals, PyEval_RestoreThread, PyEval_SaveThread, PyThread_acquire_lock_timed,
    PyThread_allocate_lock, PyThread_free_lock, PyThread_get_thread_ident, PyThread_release_lock, entered_isolate,
    frame_base, is_main_thread, set_entered_isolate,
)
from jsengine.api.exposure.links cimport free_dead_links, release_dead_links
from jsengine.api.failures cimport report_rejection, throw_python_exception
from jsengine.api.values.buffers cimport drop_export
from jsengine.base.limits cimport EXCESS_STACK
from jsengine.base.platform cimport likely, monotonic_seconds, stack_pointer, unlikely
from jsengine.heap.core_cells_gen cimport Array, Object, Realm, Value
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.jit.tiering cimport begin_gil_wait, compiler_wants_gil, end_gil_wait, release_optimizer
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate, STOP_BY_HOST, TERMINATION, drop_handle
from jsengine.objects.object cimport identity_hash
from jsengine.runtime.errors cimport stop_script
from jsengine.runtime.execution.jobs cimport discard_jobs, run_jobs
from jsengine.runtime.execution.promise cimport take_unhandled_rejections
from jsengine.runtime.lifecycle cimport can_enter, enter_isolate, free_isolate, new_isolate

cimport cython

import os
import sys

from jsengine.api.errors import ClosedError, Error, TimeLimitError, is_stop, refusal_error

cdef enum:
    NO_OWNER = 0
    HANDED_OVER = 1
    WAIT_MICROSECONDS = 20000
    # Python code may use this much of the stack without any check of ours.
    PYTHON_STACK_ROOM = 32 * 1024

# Beside a busy Python thread it takes 5 ms to get the GIL back, so a call that needed it keeps it for as long.
cdef double FIRST_GIL_SECONDS = 0.001
cdef double LATER_GIL_SECONDS = 0.005
# The compiler's thread hands it back quickly, and so gets it at once; but not for this long after a slow return.
cdef double SCARCE_GIL_SECONDS = 0.05
cdef double SIGNAL_SECONDS = 0.04

ctypedef Value (*UncheckedGuard)(Isolate* vm, Callback callback, void* detail) noexcept nogil
ctypedef bint (*UncheckedSignals)(Isolate* vm) noexcept nogil

cdef set live_isolates = set()
cdef dict loaded_modules = sys.modules
cdef Py_ssize_t modules_seen = 0
cdef object get_greenlet = None


@cython.no_gc_clear
cdef class IsolateCore:
    """One heap."""

    def __cinit__(self):
        self.closed = True
        self.dropped_handles = []
        self.referents = {}
        self.wrappers = {}
        self.pins = {}
        self.held_promises = {}

    def __init__(self, size_t memory_limit, bint jit):
        if self.embedder.core != NULL:
            raise Error("An isolate is initialized only once")
        self.embedder.core = <void*>self
        self.embedder.deadline = INFINITY
        self.memory_limit = memory_limit
        self.vm = new_isolate(memory_limit, jit)
        if self.vm == NULL:
            raise refusal_error()
        self.vm.embedder = &self.embedder
        self.closed = False
        live_isolates.add(<size_t><void*>self)

    def __dealloc__(self):
        live_isolates.discard(<size_t><void*>self)
        free_engine(self)
        if self.embedder.handoff != NULL:
            PyThread_free_lock(self.embedder.handoff)

    def close(self):
        """Frees the heap and closes every context in it. A script that is running stops with ClosedError."""
        self.closed = True
        if self.embedder.depth:
            self.embedder.requested_stop = CAUSE_CLOSE
        free_if_unused(self)

    @property
    def _closed(self):
        return self.closed


@cython.no_gc_clear
cdef class ContextState:
    """One global object."""

    def __dealloc__(self):
        release_realm(self)

    def _close(self):
        self.closed = True
        if self.depth:
            self.core.embedder.requested_stop = CAUSE_CLOSE
        else:
            release_realm(self)

    def _terminate(self):
        self._terminations += 1
        if self.depth:
            self.core.embedder.requested_stop = CAUSE_TERMINATE

    @property
    def _closed(self):
        return is_closed(self)

    @property
    def _isolate(self):
        return self.core


cdef bint is_closed(ContextState context) noexcept:
    return context.closed or context.core is None or context.core.closed


cdef void release_realm(ContextState context) noexcept:
    if context.realm != NULL and context.core.vm != NULL:
        context.realm.embedder = NULL
        release_handle(context.core, context.realm_handle)
        for handle in context.retained.values():
            release_handle(context.core, handle)
    context.realm = NULL


cdef void free_engine(IsolateCore isolate) noexcept:
    cdef Isolate* vm = isolate.vm
    if vm != NULL:
        isolate.vm = NULL
        release_optimizer(vm)
        free_isolate(vm)
        free_dead_links(&isolate.embedder)


cdef void free_if_unused(IsolateCore isolate) noexcept:
    if isolate.closed and isolate.embedder.depth == 0 and isolate.exported_buffers == 0:
        free_engine(isolate)
        isolate.wrappers.clear()
        isolate.referents.clear()


cdef void release_handle(IsolateCore isolate, uint32_t handle) noexcept:
    if isolate.closed:
        return
    if isolate.embedder.depth:
        isolate.dropped_handles.append(handle)
    else:
        drop_handle(isolate.vm, handle)


cdef int release_dropped(IsolateCore isolate) except -1:
    """Lets go of what either language has dropped of the other's objects."""
    cdef int64_t handle
    while isolate.dropped_handles:
        handle = isolate.dropped_handles.pop()
        if handle < 0:
            drop_export(isolate.vm, -handle)
        else:
            drop_handle(isolate.vm, handle)
    if isolate.embedder.dead_links != NULL:
        release_dead_links(isolate)
    return 0


cdef inline int release_any_dropped(IsolateCore isolate) except -1:
    if unlikely(len(isolate.dropped_handles) or isolate.embedder.dead_links != NULL):
        release_dropped(isolate)
    return 0


cdef ContextState running_context(Isolate* vm):
    return <ContextState>(vm.realm.embedder if vm.realm.embedder != NULL else embedder_of(vm).context)


cdef int wait_for_isolate(Embedder* embedder, double deadline) except -1:
    cdef bint acquired = False
    cdef double remaining
    if embedder.handoff == NULL:
        embedder.handoff = PyThread_allocate_lock()
        PyThread_acquire_lock_timed(embedder.handoff, 0, False)
    embedder.waiters += 1
    try:
        while not acquired:
            PyErr_CheckSignals()
            remaining = deadline - monotonic_seconds()
            if remaining <= 0:
                raise TimeLimitError("The time limit passed while another thread was using the isolate")
            remaining = min(remaining * 1e6, <double>WAIT_MICROSECONDS)
            with nogil:
                acquired = PyThread_acquire_lock_timed(embedder.handoff, <long long>remaining, True) == PY_LOCK_ACQUIRED
    finally:
        embedder.waiters -= 1
        if not acquired and embedder.waiters == 0 and embedder.owner == HANDED_OVER:
            PyThread_acquire_lock_timed(embedder.handoff, 0, False)
            embedder.owner = NO_OWNER
    return 0


cdef inline void unlock_isolate(Embedder* embedder) noexcept:
    if unlikely(embedder.waiters):
        embedder.owner = HANDED_OVER
        PyThread_release_lock(embedder.handoff)
    else:
        embedder.owner = NO_OWNER


cdef inline void* current_greenlet() except? NULL:
    """NULL in a program that has no greenlets. They share a thread's stack, so one cannot nest inside another."""
    global modules_seen, get_greenlet
    if unlikely(len(loaded_modules) != modules_seen):
        modules_seen = len(loaded_modules)
        get_greenlet = getattr(loaded_modules.get("greenlet._greenlet"), "getcurrent", None)
    if likely(get_greenlet is None):
        return NULL
    greenlet = get_greenlet()
    return <void*>greenlet


cdef inline int lock_isolate(ContextState context, double deadline) except -1:
    cdef Embedder* embedder = &context.core.embedder
    cdef unsigned long thread = PyThread_get_thread_ident()
    cdef void* greenlet = current_greenlet()
    if unlikely(embedder.owner != NO_OWNER) and not is_closed(context):
        if embedder.owner != thread:
            wait_for_isolate(embedder, deadline)
            if is_closed(context):
                unlock_isolate(embedder)
        elif embedder.running:
            raise Error("A signal handler or finalizer cannot use the isolate whose script it interrupted")
        elif embedder.greenlet != NULL and embedder.greenlet != greenlet:
            raise Error("Another greenlet is in the middle of a call in this isolate; give each its own context")
    if unlikely(is_closed(context)):
        raise ClosedError("The context is closed")
    embedder.owner = thread
    embedder.greenlet = greenlet
    return 0


cdef object perform(ContextState context, Operation operation, object subject, void* detail, const Turn* turn):
    if unlikely(context.core is None):
        raise ClosedError("The context was never initialized")
    cdef Turn current = new_turn(context, context.time_limit) if turn == NULL else turn[0]
    lock_isolate(context, current.deadline)
    cdef Embedder* embedder = &context.core.embedder
    cdef Isolate* vm = context.core.vm
    cdef Realm* outer_realm = vm.realm
    cdef void* outer_context = embedder.context
    cdef void* outer_isolate = entered_isolate()
    cdef double outer_deadline = embedder.deadline
    cdef bint outermost = embedder.depth == 0
    if outermost:
        enter_isolate(vm, frame_base())
        embedder.gil_due = 0
        embedder.call = current.call
    embedder.deadline = min(outer_deadline, current.deadline)
    embedder.context = <void*>context
    embedder.depth += 1
    context.depth += 1
    vm.realm = context.realm
    set_entered_isolate(vm)
    try:
        if outermost and unlikely(not can_enter(vm)):
            raise refusal_error()
        result = operation(context, vm, subject, detail)
        if outermost:
            drain_jobs(context, vm)
        return result
    except BaseException as error:
        if outermost:
            clean_up_after(context, vm, error)
        raise
    finally:
        set_entered_isolate(outer_isolate)
        embedder.context = outer_context
        embedder.deadline = outer_deadline
        context.depth -= 1
        if outermost:
            leave_isolate(context)
        else:
            vm.realm = outer_realm
            embedder.depth -= 1


cdef inline int leave_isolate(ContextState context) except -1:
    cdef Embedder* embedder = &context.core.embedder
    try:
        release_any_dropped(context.core)
    finally:
        embedder.depth = 0
        embedder.requested_stop = CAUSE_NONE
        unlock_isolate(embedder)
    if unlikely(is_closed(context)):
        release_realm(context)
        free_if_unused(context.core)
    return 0


cdef int clean_up_after(ContextState context, Isolate* vm, object error) except -1:
    """Jobs still run after a script has thrown, but not after it was stopped."""
    while not is_stop(error) and not is_closed(context):
        try:
            return drain_jobs(context, vm)
        except BaseException as later:
            if not is_stop(later):
                context._services().report(context, later)
                continue
            discard_call(context, vm)
            raise
    return discard_call(context, vm)


cdef int discard_call(ContextState context, Isolate* vm) except -1:
    discard_jobs(vm)
    if context._host is not None:
        context._host.discard(embedder_of(vm).call)
    return 0


cdef int run_jobs_detachably(Isolate* vm) except -1 nogil:
    start_running(vm)
    try:
        return run_jobs(vm)
    finally:
        stop_running(vm)


cdef int drain_jobs(ContextState context, Isolate* vm) except -1:
    cdef Array* rejected
    while True:
        run_jobs_detachably(vm)
        rejected = take_unhandled_rejections(vm)
        if likely(rejected == NULL):
            return 0
        report_rejections(context, vm, rejected)


cdef int report_rejections(ContextState context, Isolate* vm, Array* rejected) except -1:
    cdef uint32_t index
    cdef Promise* promise
    for index in range(rejected.count):
        promise = <Promise*>rejected.items[index]
        # Python may yet ask a promise that it holds for its result. If it does not, the handle reports as it dies.
        if not promise.handled and identity_hash(vm, <Object*>promise) not in context.core.held_promises:
            report_rejection(context, vm, promise)
    return 0


cdef void retake_gil(Embedder* embedder) noexcept nogil:
    cdef double asked = monotonic_seconds()
    begin_gil_wait()
    PyEval_RestoreThread(embedder.detached)
    end_gil_wait()
    cdef double now = monotonic_seconds()
    embedder.detached = NULL
    embedder.gil_due = now + LATER_GIL_SECONDS
    if now - asked > LATER_GIL_SECONDS:
        embedder.gil_scarce_until = now + SCARCE_GIL_SECONDS


cdef int stop_for(Isolate* vm, StopCause cause) except -1 nogil:
    embedder_of(vm).stop_cause = cause
    return stop_script(vm, STOP_BY_HOST)


cdef bint signal_raised(Isolate* vm) noexcept:
    try:
        PyErr_CheckSignals()
    except BaseException as error:
        (<IsolateCore>embedder_of(vm).core).stop_error = error
        return True
    return False


cdef int check_signals(Isolate* vm) except -1 nogil:
    cdef Embedder* embedder = embedder_of(vm)
    cdef bint was_running = embedder.running
    cdef bint was_detached = embedder.detached != NULL
    if was_detached:
        retake_gil(embedder)
    embedder.running = True
    cdef bint raised = (<UncheckedSignals><void*>signal_raised)(vm)
    embedder.running = was_running
    if raised:
        return stop_for(vm, CAUSE_EXCEPTION)
    if was_detached:
        embedder.detached = PyEval_SaveThread()
    embedder.signals_due = monotonic_seconds() + SIGNAL_SECONDS
    return 0


cdef int interrupt_script(Isolate* vm) except -1 nogil:
    cdef Embedder* embedder = embedder_of(vm)
    cdef double now = monotonic_seconds()
    if embedder.requested_stop != CAUSE_NONE:
        return stop_for(vm, embedder.requested_stop)
    if now > embedder.deadline:
        return stop_for(vm, CAUSE_TIME)
    if embedder.gil_due == 0:
        embedder.gil_due = now if now > embedder.gil_scarce_until and compiler_wants_gil() else now + FIRST_GIL_SECONDS
        embedder.signals_due = now + SIGNAL_SECONDS
    if now >= embedder.gil_due and embedder.detached == NULL:
        embedder.detached = PyEval_SaveThread()
        if not embedder.running:
            retake_gil(embedder)
    if now > embedder.signals_due:
        if is_main_thread():
            return check_signals(vm)
        embedder.signals_due = INFINITY
    return 0


cdef Value guard_callback(Isolate* vm, Callback callback, void* detail) noexcept:
    # A callback may switch to a greenlet that enters another isolate, and be resumed before that one has left.
    cdef ContextState context = running_context(vm)
    cdef Value result
    try:
        release_any_dropped(context.core)
        result = callback(context, vm, detail)
        set_entered_isolate(vm)
        release_any_dropped(context.core)
        return result
    except BaseException as error:
        set_entered_isolate(vm)
        throw_python_exception(context, vm, error)
        return NULL


cdef Value call_python(Isolate* vm, Callback callback, void* detail) except NULL nogil:
    cdef Embedder* embedder = embedder_of(vm)
    cdef bint was_running = embedder.running
    if unlikely(stack_pointer() - <int>PYTHON_STACK_ROOM < vm.heap.limits.stack_bound):
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STACK)
    stop_running(vm)
    cdef Value result = (<UncheckedGuard><void*>guard_callback)(vm, callback, detail)
    set_running(vm, was_running)
    # Python may have taken any time, and the next interrupt may be thousands of such calls away.
    if vm.exception != TERMINATION:
        if unlikely(embedder.requested_stop != CAUSE_NONE):
            stop_for(vm, embedder.requested_stop)
        if embedder.deadline != INFINITY and monotonic_seconds() > embedder.deadline:
            stop_for(vm, CAUSE_TIME)
    return result


def forget_other_threads():
    """In a forked child, closes the isolates that another thread was inside. Their heaps are never touched again."""
    cdef IsolateCore isolate
    for address in live_isolates:
        isolate = <IsolateCore><void*><size_t>address
        isolate.embedder.waiters = 0
        isolate.embedder.handoff = NULL
        if isolate.embedder.owner != PyThread_get_thread_ident():
            isolate.embedder.owner = NO_OWNER
            if isolate.embedder.depth:
                isolate.closed = True
                isolate.vm = NULL


hooks.interrupt = interrupt_script
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=forget_other_threads)
