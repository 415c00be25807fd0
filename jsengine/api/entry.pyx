# jsengine: python
# jsengine: cflags -fno-plt -finline-limit=1000 -fno-tree-slp-vectorize
"""Isolates and contexts as Python holds them: who is inside, for how long, and who has the GIL.

An isolate's owner, queue and depth change in a critical section of its IsolateCore. With a GIL that is no code at all,
so taking a free isolate is two plain stores. Without one it is a mutex, which like the GIL is let go when its thread
blocks. No section may switch greenlets. A thread that leaves hands the isolate straight to the first in the queue,
which could otherwise starve: it gets the GIL only while the owner is inside.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t

from jsengine.api.calls cimport end_turn, note_result, running_call, stop_running_call
from jsengine.api.cpython cimport (
    IS_FREE_THREADED, PyContextVar_New, PyDict_GET_SIZE, PyErr_CheckSignals, PyEval_RestoreThread, PyEval_SaveThread,
    PyList_GET_SIZE, PyObject, PyThread_get_thread_ident, Py_DECREF, Py_INCREF, SharedInt, entered_isolate, frame_base,
    is_main_thread, make_revivable, revive, set_entered_isolate,
)
from jsengine.api.exposure.links cimport free_dead_links, release_dead_links
from jsengine.api.failures cimport report_rejection, throw_python_exception
from jsengine.api.values.buffers cimport drop_export
from jsengine.base.limits cimport EXCESS_STACK
from jsengine.base.platform cimport atomic_exchange, likely, monotonic_seconds, stack_pointer, unlikely
from jsengine.base.system cimport thread_seconds
from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.heap.promises_cells_gen cimport JobQueue, Promise
from jsengine.jit.tiering cimport begin_gil_wait, compiler_wants_gil, end_gil_wait, release_optimizer
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate, STOP_BY_HOST, TERMINATION, drop_handle
from jsengine.objects.object cimport identity_hash
from jsengine.runtime.errors cimport stop_script
from jsengine.runtime.execution.jobs cimport (
    enter_task_scope, existing_job_queue, job_queue, next_job, offer_uncaught, queue_needs_attention, run_jobs,
)
from jsengine.runtime.execution.promise cimport take_unhandled_rejections
from jsengine.runtime.execution.side_stack cimport pause_side_stack
from jsengine.runtime.lifecycle cimport can_enter, enter_isolate, free_isolate, new_isolate, peak_memory

cimport cython

import os
import sys

from jsengine.api.errors import ClosedError, Error, TimeLimitError, is_stop, refusal_error

cdef enum:
    # Python code may use this much of the stack without any check of ours.
    PYTHON_STACK_ROOM = 32 * 1024
    MOST_RUNS_SKIPPED = 1023

# Whoever has not taken a turn after this long is passed over.
cdef double TURN_HELD_SECONDS = 0.02
# Beside a busy Python thread it takes 5 ms to get the GIL back, so a call that needed it keeps it for as long.
cdef double FIRST_GIL_SECONDS = 0.001
cdef double LATER_GIL_SECONDS = 0.005
# The compiler's thread hands it back quickly, and so gets it at once; but not for this long after a slow return.
cdef double SCARCE_GIL_SECONDS = 0.05
# So does another thread that runs scripts, if it has been seen this recently, and runs take this long.
cdef double SHARED_GIL_SECONDS = 0.1
cdef double SHORTEST_SHARED_RUN = 10e-6
cdef double SIGNAL_SECONDS = 0.04
# One run is timed for about this much of their time, and a long run this often.
cdef double SAMPLE_SECONDS = 400e-6
cdef double READING_SECONDS = 0.001
# How long a stream of short runs may keep an asyncio loop, and the gap between interrupts that ends one.
cdef double STREAK_SECONDS = 0.002
cdef double STREAK_GAP_SECONDS = 0.0005

ctypedef Value (*UncheckedGuard)(Isolate* vm, Callback callback, void* detail) noexcept nogil
ctypedef bint (*UncheckedSignals)(Isolate* vm) noexcept nogil

cdef set live_isolates = set()
cdef dict loaded_modules = sys.modules
cdef SharedInt modules_seen = 0
cdef object get_greenlet = None
# Hints, which do no harm if they are wrong.
cdef unsigned long last_running_thread = 0
cdef double gil_shared_until = 0, gil_unshared_until = 0
cdef double streak_start = 0, streak_end = 0

cdef object host_task_variable = PyContextVar_New("jsengine host task", NULL)
# In a host coroutine, and in what that starts: its call, and its ticket among that one's tasks.
HOST_TASK = host_task_variable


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
        self.queue = []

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

    @cython.critical_section
    def _close(self):
        self.closed = True
        if self.embedder.depth:
            request_stop(self, CAUSE_CLOSE)
        free_if_unused(self)

    def _wake_queue(self):
        for ticket in self.queue[:]:
            ticket.wake()

    @cython.critical_section
    def _leave_queue(self, ticket):
        if ticket in self.queue:
            leave_queue(self, ticket)

    @cython.critical_section
    def _cancel_flight(self, call):
        """False unless that call's script is in flight."""
        if self._flight is None or self._flight.call is not call:
            return False
        if self.embedder.requested_stop == CAUSE_NONE:
            request_stop(self, CAUSE_CANCEL)
        return True

    @property
    def _closed(self):
        return self.closed


@cython.no_gc_clear
cdef class ContextState:
    """One global object."""

    def __cinit__(self):
        make_revivable(<PyObject*>self)

    def __dealloc__(self):
        with cython.critical_section(self.core):
            release_realm(self)

    def _close(self):
        with cython.critical_section(self.core):
            self.closed = True
            if self.depth:
                request_stop(self.core, CAUSE_CLOSE)
            elif self.core is not None and self.core.embedder.depth and not self.core.closed:
                self.core.dropped_handles.append(self)
            else:
                release_realm(self)

    def _terminate(self):
        with cython.critical_section(self.core):
            self._terminations += 1
            if self.depth:
                request_stop(self.core, CAUSE_TERMINATE)

    def _stop_for_closing(self):
        with cython.critical_section(self.core):
            if self.depth:
                request_stop(self.core, CAUSE_CLOSE)

    @cython.critical_section
    def _count(self, int waits=0, int queued=0, int tasks=0):
        self._wait_count += waits
        self._queued_count += queued
        self._task_count += tasks

    @cython.critical_section
    def _adopt_host(self, services):
        """Unless another thread has got there first."""
        if self._host is None:
            self._host = services

    def usage(self):
        """The `cpu_seconds` of its scripts so far, and the isolate's `used_bytes` and `peak_bytes`. It never waits."""
        cdef size_t used, peak
        with cython.critical_section(self.core):
            if is_closed(self):
                raise ClosedError("The context is closed")
            used, peak = self.core.vm.heap.limits.memory_used, peak_memory(self.core.vm)
        return {"cpu_seconds": self.cpu_seconds, "used_bytes": used, "peak_bytes": max(used, peak)}

    @property
    def _closed(self):
        return is_closed(self)

    @property
    def _isolate(self):
        return self.core


cdef void request_stop(IsolateCore isolate, StopCause cause) noexcept:
    isolate.embedder.requested_stop = cause
    if isolate.vm != NULL:
        atomic_exchange(&isolate.vm.heap.limits.countdown, 0)


cdef bint is_closed(ContextState context) noexcept:
    return context.closed or context.core is None or context.core.closed


cdef void release_realm(ContextState context) noexcept:
    if context.realm != NULL and context.core.vm != NULL:
        context.realm.embedder = NULL
        release_handle(context.core, context.realm_handle)
        if context.timers.queue != NULL:
            release_handle(context.core, context.timers.handle)
        for handle in context.retained.values():
            release_handle(context.core, handle)
    context.realm = NULL
    context.timers.queue = NULL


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
    with cython.critical_section(isolate):
        if isolate.closed:
            return
        if isolate.embedder.depth:
            isolate.dropped_handles.append(handle)
        else:
            drop_handle(isolate.vm, handle)


cdef int release_dropped(IsolateCore isolate) except -1:
    """Lets go of what either language has dropped of the other's objects."""
    while isolate.dropped_handles:
        dropped = isolate.dropped_handles.pop()
        if type(dropped) is not int:
            with cython.critical_section(isolate):
                if (<ContextState>dropped).depth == 0:
                    release_realm(dropped)
        elif <int64_t>dropped < 0:
            drop_export(isolate.vm, -<int64_t>dropped)
        else:
            drop_handle(isolate.vm, dropped)
    if isolate.embedder.dead_links != NULL:
        release_dead_links(isolate)
    return 0


cdef inline int release_any_dropped(IsolateCore isolate) except -1:
    if unlikely(len(isolate.dropped_handles) or isolate.embedder.dead_links != NULL):
        release_dropped(isolate)
    return 0


cdef ContextState running_context(Isolate* vm):
    cdef Embedder* embedder = embedder_of(vm)
    if likely(vm.realm == (<ContextState>embedder.context).realm):
        return <ContextState>embedder.context
    # Another thread may be dropping that context.
    with cython.critical_section(<IsolateCore>embedder.core):
        if vm.realm.embedder == NULL or not revive(<PyObject*>vm.realm.embedder):
            return <ContextState>embedder.context
        context = <ContextState>vm.realm.embedder
    Py_DECREF(<PyObject*>context)
    return context


# Taking turns

cdef bint take_turn(IsolateCore isolate, object ticket) except -1:
    """Whether the ticket, which is in the queue, may have the isolate now. An asyncio loop's names its thread."""
    if isolate.embedder.owner != HANDED_OVER or isolate.queue[0] is ticket:
        return isolate.embedder.owner in (NO_OWNER, HANDED_OVER)
    first = isolate.queue[0]
    is_late = monotonic_seconds() > isolate.embedder.handed_over_at + TURN_HELD_SECONDS
    if not is_late and first.thread != PyThread_get_thread_ident():
        return False
    # A loop that is blocked or has stopped. It has been woken, and will queue again.
    if first.thread is not None:
        isolate.queue.remove(first)
    return True


cdef int leave_queue(IsolateCore isolate, object ticket) except -1:
    isolate.queue.remove(ticket)
    if isolate.embedder.owner == HANDED_OVER:
        unlock_isolate(isolate)
    return 0


cdef int wait_for_isolate(ContextState context, double deadline, void* greenlet) except -1:
    from jsengine.api.turn_taking import Sleeper

    cdef IsolateCore isolate = context.core
    cdef double remaining
    deadline -= isolate.embedder.paused_seconds
    sleeper = Sleeper()
    with cython.critical_section(isolate):
        isolate.queue.append(sleeper)
    try:
        while True:
            with cython.critical_section(isolate):
                if is_closed(context):
                    raise ClosedError("The context is closed")
                if take_turn(isolate, sleeper):
                    return own_isolate(&isolate.embedder, greenlet)
                flight = isolate._flight
            remaining = deadline + isolate.embedder.paused_seconds - monotonic_seconds()
            if remaining <= 0:
                raise TimeLimitError("The time limit passed while another call was using the isolate")
            # The script may need the loop that this very wait is blocking.
            home = getattr(flight, "home", None)
            if home is None or not home.land_if_blocked():
                sleeper.sleep(min(remaining, TURN_HELD_SECONDS))
    finally:
        with cython.critical_section(isolate):
            leave_queue(isolate, sleeper)


cdef inline int unlock_isolate(IsolateCore isolate) except -1:
    if likely(len(isolate.queue) == 0):
        isolate.embedder.owner = NO_OWNER
        return 0
    isolate.embedder.owner = HANDED_OVER
    isolate.embedder.handed_over_at = monotonic_seconds()
    isolate.queue[0].wake()
    return 0


cdef void* current_greenlet() except? NULL:
    """NULL in a program that has no greenlets. They share a thread's stack, so one cannot nest inside another."""
    global modules_seen, get_greenlet
    cdef Py_ssize_t module_count = len(loaded_modules)
    if unlikely(module_count != modules_seen):
        found = getattr(loaded_modules.get("greenlet._greenlet"), "getcurrent", None)
        if found is not get_greenlet:
            get_greenlet = found
        modules_seen = module_count
    if likely(get_greenlet is None):
        return NULL
    greenlet = get_greenlet()
    return <void*>greenlet


cdef int own_isolate(Embedder* embedder, void* greenlet) noexcept:
    embedder.greenlet = greenlet
    embedder.owner = PyThread_get_thread_ident()
    return 0


cdef bint holds_isolate(Embedder* embedder) except -1:
    with cython.critical_section(<IsolateCore>embedder.core):
        if embedder.owner != PyThread_get_thread_ident():
            return False
    return embedder.greenlet in (NULL, current_greenlet())


cdef bint is_free(IsolateCore isolate) noexcept:
    with cython.critical_section(isolate):
        return isolate.embedder.owner == NO_OWNER


cdef bint is_held_elsewhere(Embedder* embedder, void* greenlet) except -1:
    if embedder.owner != PyThread_get_thread_ident():
        return True
    if embedder.running:
        raise Error("A signal handler or finalizer cannot use the isolate whose script it interrupted")
    if embedder.greenlet == NULL or embedder.greenlet == greenlet:
        return False
    from jsengine.api.turn_taking import has_gevent_hub

    if not has_gevent_hub():
        raise Error("Another greenlet is in the middle of a call in this isolate, and without gevent none can wait")
    return True


cdef inline bint take_lock_quickly(ContextState context) noexcept:
    cdef Embedder* embedder = &context.core.embedder
    if unlikely(
        embedder.owner != NO_OWNER or context.closed or context.core.closed or get_greenlet is not None
        or PyDict_GET_SIZE(loaded_modules) != modules_seen
    ):
        return False
    embedder.owner = PyThread_get_thread_ident()
    embedder.greenlet = NULL
    return True


cdef int take_lock(ContextState context, double deadline) except -1:
    cdef Embedder* embedder = &context.core.embedder
    cdef void* greenlet = current_greenlet()
    with cython.critical_section(context.core):
        if unlikely(is_closed(context)):
            raise ClosedError("The context is closed")
        if likely(embedder.owner == NO_OWNER) or not is_held_elsewhere(embedder, greenlet):
            return own_isolate(embedder, greenlet)
    return wait_for_isolate(context, deadline, greenlet)


cdef int lock_isolate(ContextState context, double deadline) except -1:
    return take_lock(context, deadline)


cdef bint lock_or_queue(ContextState context, object ticket) except -1:
    cdef IsolateCore isolate = context.core
    cdef void* greenlet = current_greenlet()
    with cython.critical_section(isolate):
        if isolate.embedder.owner != NO_OWNER and is_held_elsewhere(&isolate.embedder, greenlet):
            if ticket not in isolate.queue:
                isolate.queue.append(ticket)
            if not take_turn(isolate, ticket):
                return False
        own_isolate(&isolate.embedder, greenlet)
        if ticket in isolate.queue:
            isolate.queue.remove(ticket)
    return True


# Entering and leaving

cdef Turn default_turn(ContextState context) except *:
    if (IS_FREE_THREADED or unlikely(context.depth)) and context.core is not None:
        if holds_isolate(&context.core.embedder) and context.core.embedder.context == <void*>context:
            return new_turn(context, context.core.embedder.turn.time_limit)
    return new_turn(context, context.time_limit)


cdef int admit(ContextState context, Turn* turn) except -1:
    """What a host coroutine asks of the context is part of the call that started it."""
    if context.core is None:
        raise ClosedError("The context was never initialized")
    if context._task_count == 0:
        return 0
    call, ticket = host_task_variable.get((None, None))
    if call is not None and ticket in call.tasks and call.context is context:
        if call.waits or call.home is not None:
            turn.deadline = min(turn.deadline, <double>call.deadline)
    elif context._is_closing and not holds_isolate(&context.core.embedder):
        raise ClosedError("The context is closed")
    return 0


cdef void interrupt_call(ContextState context, Entrance* entrance, Turn turn) noexcept:
    cdef Embedder* embedder = &context.core.embedder
    entrance.interrupts_call = True
    entrance.scope = job_queue(context.core.vm).scope
    entrance.call = <void*>context.core.call
    entrance.turn = Turn(embedder.turn.deadline - embedder.paused_seconds, embedder.turn.time_limit)
    entrance.tally = embedder.tally
    Py_INCREF(context.core.call)
    context.core.call = None
    enter_task_scope(context.core.vm, NULL)
    embedder.turn = turn
    embedder.tally = Tally(0, 0)


cdef void resume_call(ContextState context, Entrance* entrance) noexcept:
    cdef Embedder* embedder = &context.core.embedder
    context.core.call = <object>entrance.call
    Py_DECREF(<PyObject*>entrance.call)
    enter_task_scope(context.core.vm, entrance.scope)
    embedder.turn = Turn(entrance.turn.deadline + embedder.paused_seconds, entrance.turn.time_limit)
    embedder.tally = entrance.tally


cdef inline void step_in(ContextState context, Entrance* entrance, Turn turn, char* stack_base) noexcept:
    cdef Embedder* embedder = &context.core.embedder
    cdef Isolate* vm = context.core.vm
    entrance.realm = vm.realm
    entrance.context = embedder.context
    entrance.isolate = entered_isolate()
    entrance.deadline = embedder.deadline
    entrance.is_outermost = embedder.depth == 0
    entrance.interrupts_call = False
    embedder.deadline = min(embedder.deadline, turn.deadline)
    if likely(entrance.is_outermost):
        enter_isolate(vm, stack_base)
        embedder.gil_due = 0
        embedder.turn = turn
        embedder.tally = Tally(0, 0)
    else:
        entrance.deadline -= embedder.paused_seconds
        if embedder.context != <void*>context:
            interrupt_call(context, entrance, Turn(embedder.deadline, turn.time_limit))
    embedder.context = <void*>context
    embedder.depth += 1
    context.depth += 1
    vm.realm = context.realm
    set_entered_isolate(vm)


cdef inline void restore_entrance(ContextState context, Entrance* entrance) noexcept:
    cdef Embedder* embedder = &context.core.embedder
    set_entered_isolate(entrance.isolate)
    embedder.context = entrance.context
    embedder.deadline = entrance.deadline
    embedder.depth -= 1
    context.depth -= 1


cdef inline bint step_out_quickly(ContextState context, Entrance* entrance) noexcept:
    """False, with nothing done, if the call has left anything to see to."""
    cdef Embedder* embedder = &context.core.embedder
    cdef JobQueue* jobs = existing_job_queue(context.core.vm)
    with cython.critical_section(context.core):
        if unlikely(
            not entrance.is_outermost or embedder.is_attended or embedder.dead_links != NULL
            or (jobs != NULL and jobs.scope != NULL) or context.closed or context.core.closed
            or embedder.requested_stop != CAUSE_NONE
            or PyList_GET_SIZE(context.core.queue) or PyList_GET_SIZE(context.core.dropped_handles)
        ):
            return False
        restore_entrance(context, entrance)
        embedder.owner = NO_OWNER
    return True


cdef int give_up_isolate(ContextState context) except -1:
    """In its critical section, with nobody inside."""
    context.core.embedder.requested_stop = CAUSE_NONE
    if unlikely(is_closed(context)):
        release_realm(context)
    unlock_isolate(context.core)
    if unlikely(context.core.closed):
        free_if_unused(context.core)
    return 0


cdef int step_out(ContextState context, Entrance* entrance) except -1:
    cdef Embedder* embedder = &context.core.embedder
    cdef Isolate* vm = context.core.vm
    cdef JobQueue* jobs = existing_job_queue(vm)
    # A getter that an operation ran may have been timed.
    if unlikely(embedder.is_attended):
        stop_attending(embedder)
    try:
        if unlikely(jobs != NULL and jobs.scope != NULL) and (entrance.is_outermost or entrance.interrupts_call):
            end_turn(context, vm)
        if entrance.is_outermost:
            release_any_dropped(context.core)
    finally:
        with cython.critical_section(context.core):
            restore_entrance(context, entrance)
            if likely(entrance.is_outermost):
                give_up_isolate(context)
        if unlikely(not entrance.is_outermost):
            vm.realm = entrance.realm
            embedder.deadline += embedder.paused_seconds
            if entrance.interrupts_call:
                resume_call(context, entrance)
    return 0


cdef int enter_context(ContextState context, Entrance* entrance, Turn turn, char* stack_base) except -1:
    with cython.critical_section(context.core):
        # Another thread may have closed it since this one got the isolate.
        if unlikely(is_closed(context)):
            if context.core.embedder.depth == 0:
                give_up_isolate(context)
            raise ClosedError("The context is closed")
        step_in(context, entrance, turn, stack_base)
    return 0


cdef int leave_context(ContextState context, Entrance* entrance) except -1:
    return step_out(context, entrance)


cdef object perform(ContextState context, Operation operation, object subject, void* detail, const Turn* turn):
    cdef Turn current
    cdef Entrance entrance
    cdef double paused_seconds
    cdef bint is_inside
    with cython.critical_section(context.core):
        if turn != NULL:
            current = turn[0]
        elif likely(context.depth == 0):
            current = new_turn(context, context.time_limit)
        else:
            current = default_turn(context)
        if unlikely(context.core is None or context._task_count):
            admit(context, &current)
        is_inside = take_lock_quickly(context)
        if likely(is_inside):
            step_in(context, &entrance, current, frame_base())
    if unlikely(not is_inside):
        paused_seconds = context.core.embedder.paused_seconds
        take_lock(context, current.deadline)
        current.deadline += context.core.embedder.paused_seconds - paused_seconds
        enter_context(context, &entrance, current, frame_base())
    cdef Isolate* vm = context.core.vm
    try:
        if entrance.is_outermost and unlikely(not can_enter(vm)):
            raise refusal_error()
        result = operation(context, vm, subject, detail)
        if unlikely(queue_needs_attention(vm)) and entrance.is_outermost:
            drain_jobs(context, vm)
            note_result(vm, result)
        return result
    except BaseException as error:
        if entrance.is_outermost:
            clean_up_after(context, vm, error)
        raise
    finally:
        if not step_out_quickly(context, &entrance):
            step_out(context, &entrance)


cdef inline bint ends_call(ContextState context, object error) except -1:
    return context.core.embedder.requested_stop != CAUSE_NONE or is_closed(context) or is_stop(error)


cdef int clean_up_after(ContextState context, Isolate* vm, object error) except -1:
    """Jobs still run after a script has thrown, but not after it was stopped."""
    while not ends_call(context, error):
        try:
            return drain_jobs(context, vm)
        except BaseException as later:
            if not ends_call(context, later):
                context._services().report(context, later)
                continue
            stop_running_call(context, vm, later)
            raise
    return stop_running_call(context, vm, error)


# Jobs

cdef int run_jobs_detachably(Isolate* vm) except -1 nogil:
    start_running(vm)
    try:
        return run_jobs(vm)
    finally:
        stop_running(vm)


cdef int drain_jobs(ContextState context, Isolate* vm) except -1:
    while True:
        run_jobs_detachably(vm)
        if unlikely(next_job(vm) != NULL):
            context._services().loop.run_jobs_of_others(context, running_call(vm))
        elif not report_rejections(context, vm):
            return 0


cdef bint offer_detachably(Isolate* vm, Promise* promise) except -1 nogil:
    start_running(vm)
    try:
        return offer_uncaught(vm, promise.result, <Value>promise)
    finally:
        stop_running(vm)


cdef bint report_rejections(ContextState context, Isolate* vm) except -1:
    cdef Array* rejected = take_unhandled_rejections(vm)
    cdef uint32_t index
    cdef Promise* promise
    if likely(rejected == NULL):
        return False
    for index in range(rejected.count):
        promise = <Promise*>rejected.items[index]
        # Python may yet ask a promise that it holds for its result. If it does not, the handle reports as it dies.
        if promise.handled or identity_hash(vm, <Object*>promise) in context.core.held_promises:
            continue
        if not offer_detachably(vm, promise):
            report_rejection(context, vm, promise)
    return True


# The GIL and the meter

cdef void release_gil(Embedder* embedder) noexcept nogil:
    embedder.is_attended = True
    embedder.detached = PyEval_SaveThread()


cdef void retake_gil(Embedder* embedder) noexcept nogil:
    global gil_unshared_until
    cdef double asked = monotonic_seconds()
    begin_gil_wait()
    PyEval_RestoreThread(embedder.detached)
    end_gil_wait()
    cdef double now = monotonic_seconds()
    embedder.detached = NULL
    embedder.gil_due = now + LATER_GIL_SECONDS
    if now - asked > LATER_GIL_SECONDS:
        embedder.gil_scarce_until = gil_unshared_until = now + SCARCE_GIL_SECONDS


cdef bint shares_gil(Embedder* embedder) noexcept nogil:
    """Whether a run that is about to start should let go of the GIL at once, for another thread's scripts."""
    global last_running_thread, gil_shared_until
    cdef unsigned long thread = PyThread_get_thread_ident()
    if IS_FREE_THREADED or embedder.side != NULL or embedder.meter.typical_seconds < SHORTEST_SHARED_RUN:
        return False
    cdef double now = monotonic_seconds()
    if thread != last_running_thread:
        gil_shared_until = now + SHARED_GIL_SECONDS if last_running_thread else 0
        last_running_thread = thread
    if not gil_unshared_until < now < gil_shared_until:
        return False
    if embedder.gil_due == 0:
        embedder.gil_due = now
        embedder.signals_due = now + SIGNAL_SECONDS
    return True


cdef void start_attending(Embedder* embedder) noexcept nogil:
    cdef Meter* meter = &embedder.meter
    if embedder.is_attended:
        stop_attending(embedder)
    embedder.is_attended = True
    if shares_gil(embedder):
        release_gil(embedder)
    meter.run_seconds = 0
    meter.next_reading = 0
    meter.mark = thread_seconds()


cdef void charge_cpu_seconds(Embedder* embedder, double seconds) noexcept nogil:
    embedder.tally.cpu_seconds += seconds
    (<ContextState>embedder.context).cpu_seconds = (<ContextState>embedder.context).cpu_seconds + seconds


cdef void read_meter(Embedder* embedder) noexcept nogil:
    cdef Meter* meter = &embedder.meter
    cdef double reading = thread_seconds()
    if meter.mark != 0:
        meter.run_seconds += reading - meter.mark
        charge_cpu_seconds(embedder, reading - meter.mark)
    else:
        # It was not to be timed, and a later sample will stand for it.
        meter.run_seconds = 0
        embedder.is_attended = True
    meter.mark = reading


cdef void stop_attending(Embedder* embedder) noexcept nogil:
    cdef Meter* meter = &embedder.meter
    cdef bint was_detached = embedder.detached != NULL
    if meter.mark != 0:
        read_meter(embedder)
        meter.mark = 0
        if meter.runs_to_skip < 0 or meter.run_seconds > SAMPLE_SECONDS:
            charge_cpu_seconds(embedder, (meter.runs_skipped - max(meter.runs_to_skip, 0)) * min(
                meter.run_seconds, 2 * meter.typical_seconds, SAMPLE_SECONDS
            ))
            meter.typical_seconds = min(meter.run_seconds + 3 * meter.typical_seconds, 4 * SAMPLE_SECONDS) / 4
            meter.runs_skipped = <int>min(SAMPLE_SECONDS / (meter.run_seconds + 1e-9), <double>MOST_RUNS_SKIPPED)
            meter.runs_to_skip = meter.runs_skipped = 0 if was_detached else meter.runs_skipped
    embedder.is_attended = False
    if was_detached:
        retake_gil(embedder)


# Interrupts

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
        release_gil(embedder)
    embedder.signals_due = monotonic_seconds() + SIGNAL_SECONDS
    return 0


cdef void leave_loop_if_due(SideRun* side, double now) noexcept nogil:
    """A script leaves an asyncio loop's thread when its own slice is over, or a long stream of short ones."""
    global streak_start, streak_end
    if side.slice_end == INFINITY:
        return
    if now - streak_end > STREAK_GAP_SECONDS:
        streak_start = now
    streak_end = now
    if now > side.slice_end or now - streak_start > STREAK_SECONDS:
        streak_end = 0
        side.callback = NULL
        pause_side_stack(side.stack)


cdef int interrupt_script(Isolate* vm) except -1 nogil:
    cdef Embedder* embedder = embedder_of(vm)
    cdef double now = monotonic_seconds()
    if embedder.requested_stop != CAUSE_NONE:
        return stop_for(vm, <StopCause>embedder.requested_stop)
    if now > embedder.deadline:
        return stop_for(vm, CAUSE_TIME)
    if embedder.meter.mark == 0 or now > embedder.meter.next_reading:
        embedder.meter.next_reading = now + READING_SECONDS
        read_meter(embedder)
        if embedder.tally.cpu_seconds > (<ContextState>embedder.context).cpu_limit:
            return stop_for(vm, CAUSE_CPU)
    if embedder.side != NULL:
        leave_loop_if_due(embedder.side, now)
        return 0
    if embedder.gil_due == 0:
        embedder.gil_due = now if now > embedder.gil_scarce_until and compiler_wants_gil() else now + FIRST_GIL_SECONDS
        embedder.signals_due = now + SIGNAL_SECONDS
    if now >= embedder.gil_due and embedder.detached == NULL:
        release_gil(embedder)
        if not embedder.running:
            retake_gil(embedder)
    if now > embedder.signals_due:
        if is_main_thread():
            return check_signals(vm)
        embedder.signals_due = INFINITY
    return 0


# Calling Python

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


cdef Value call_from_side_stack(SideRun* side, Callback callback, void* detail) noexcept nogil:
    side.callback, side.detail = <void*>callback, detail
    pause_side_stack(side.stack)
    cdef Value result = side.result
    if monotonic_seconds() > side.slice_end:
        side.callback = NULL
        pause_side_stack(side.stack)
    return result


cdef Value call_python(Isolate* vm, Callback callback, void* detail) except NULL nogil:
    cdef Embedder* embedder = embedder_of(vm)
    cdef bint was_running = embedder.running
    cdef Value result
    if unlikely(embedder.side != NULL):
        result = call_from_side_stack(embedder.side, callback, detail)
    else:
        if unlikely(stack_pointer() - <int>PYTHON_STACK_ROOM < vm.heap.limits.stack_bound):
            vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STACK)
        stop_running(vm)
        result = (<UncheckedGuard><void*>guard_callback)(vm, callback, detail)
        if was_running:
            start_running(vm)
    # Python may have taken any time, and the next interrupt may be thousands of such calls away.
    if vm.exception != TERMINATION:
        if unlikely(embedder.requested_stop != CAUSE_NONE):
            stop_for(vm, <StopCause>embedder.requested_stop)
        if embedder.deadline != INFINITY and monotonic_seconds() > embedder.deadline:
            stop_for(vm, CAUSE_TIME)
    return result


def forget_other_threads():
    """In a forked child, closes the isolates that another thread was inside. Their heaps are never touched again."""
    cdef IsolateCore isolate
    for address in live_isolates:
        isolate = <IsolateCore><void*><size_t>address
        isolate.queue.clear()
        if isolate.embedder.owner != PyThread_get_thread_ident():
            isolate.embedder.owner = NO_OWNER
            if isolate.embedder.depth:
                isolate.closed = True
                isolate.vm = NULL


hooks.interrupt = interrupt_script
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=forget_other_threads)
