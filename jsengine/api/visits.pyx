# jsengine: python
"""What the event loop does in an isolate.

It comes on a visit, as no call in particular, and from there switches to each call that has something to do. All but
the first section may be used only during a visit, or from within a call that is running.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from jsengine.api.calls cimport (
    Call, Pending, adopt_state, listed_state, new_call, new_pending, result_of, running_call, tidy_call, timer_queue_of,
    watch_promise,
)
from jsengine.api.cpython cimport PyThread_get_thread_ident, entered_isolate, frame_base
from jsengine.api.entry cimport (
    CAUSE_NONE, ContextState, Embedder, Entrance, Operation, Turn, admit, default_turn, embedder_of, enter_context,
    holds_isolate, is_closed, lock_isolate, lock_or_queue,
)
from jsengine.api.exposure.links cimport add_host_weight, link_target
from jsengine.api.failures cimport error_for
from jsengine.api.flights cimport (
    Flight, find_running_loop, leave_or_hand_over, new_flight, run_flight, switch_back, switch_to_call,
)
from jsengine.api.values.handles cimport Handle, JSPromise, opaque_handle
from jsengine.api.values.inbound cimport js_value
from jsengine.base.platform cimport monotonic_seconds
from jsengine.heap.core_cells_gen cimport ErrorObject, KIND_ERROR, Object, Realm, Value, Vector
from jsengine.heap.promises_cells_gen cimport (
    CallState, Job, JobQueue, KIND_CALL_STATE, Promise, TaskScope, Timer, TimerQueue,
)
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.objects.intrinsics_gen cimport ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, handle_value, intrinsic, store
from jsengine.objects.string cimport new_ascii_string
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.data.waiters cimport settle_async_waits
from jsengine.runtime.errors cimport new_error
from jsengine.runtime.execution.jobs cimport (
    current_scope, discard_jobs, drop_next_jobs, enter_task_scope, job_queue, next_job, park_jobs,
)
from jsengine.runtime.execution.promise cimport PROMISE_PENDING, new_promise, reject_promise, resolve_promise
from jsengine.runtime.execution.timers cimport (
    discard_timers, first_due_time, first_due_time_of, free_slot, next_timer, park_timers, slot_value, take_slot,
)
from jsengine.runtime.execution.work cimport WORK_JOBS, WORK_TIMERS
from jsengine.runtime.stack_trace cimport capture_stack

from jsengine.api.errors import ClosedError, is_stop

cdef enum:
    # The awaitable, the asyncio task that runs it, and whatever that is waiting for.
    RECORDS_PER_HOST_CALL = 3

# A host task's ticket is the number of a slot, which holds a Vector of these.
cdef enum:
    TASK_PROMISE
    TASK_SCOPE
    TASK_FRAMES
    TASK_WORDS


# Coming and going

def monotonic_time():
    """The clock of deadlines and timers."""
    return monotonic_seconds()


def thread_identity():
    """The system's thread, whatever gevent has made of `threading`."""
    return PyThread_get_thread_ident()


def running_loop():
    return find_running_loop()


def is_inside(ContextState context):
    """Whether the caller is, as a host function is."""
    return holds_isolate(&context.core.embedder)


def new_wait(ContextState context, JSPromise promise):
    """A wait that no call has made: for that promise, or with None for the event loop."""
    cdef Turn turn = default_turn(context)
    cdef Embedder* embedder = &context.core.embedder
    admit(context, &turn)
    cdef bint is_nested = holds_isolate(embedder) and embedder.context == <void*>context
    if is_nested:
        turn.deadline = min(turn.deadline, embedder.deadline)
    cdef Call call = running_call(context.core.vm) if is_nested else new_call(context, turn.deadline, turn.time_limit)
    cdef Pending pending = new_pending(context, call, turn.deadline)
    pending.is_nested = is_nested
    pending.promise = promise
    pending.is_for_idleness = promise is None
    return pending


def origin_of(JSPromise promise):
    """The call that returned that handle, if it left work under way."""
    return promise.call


cdef object visit_locked(ContextState context, object action, char* stack_base):
    cdef Entrance entrance
    enter_context(context, &entrance, Turn(INFINITY, context.time_limit), stack_base)
    cdef Isolate* vm = context.core.vm
    cdef JobQueue* jobs = job_queue(vm)
    # A host function that waits for a promise needs the jobs, though it may be inside one itself.
    cdef Job* outer_job = jobs.running
    if outer_job != NULL:
        jobs.running = NULL
    try:
        return action()
    finally:
        if outer_job != NULL:
            store(vm, jobs, &jobs.running, outer_job)
        leave_or_hand_over(context, &entrance)


def visit(ContextState context, action, double deadline):
    """Waits for the isolate, and calls `action` in it."""
    lock_isolate(context, deadline)
    return visit_locked(context, action, frame_base())


def visit_or_queue(ContextState context, action, ticket):
    """If the isolate is taken, gives False at once; `ticket.wake()` is called when it is worth trying again."""
    if is_closed(context):
        raise ClosedError("The context is closed")
    if not lock_or_queue(context, ticket):
        return False
    visit_locked(context, action, frame_base())
    return True


# What there is to do

def is_stopping(ContextState context):
    """Whether any script would be stopped before the visit is over."""
    return context.core.embedder.requested_stop != CAUSE_NONE or is_closed(context)


cdef Call call_of(ContextState context, CallState* state):
    if state.link == NULL:
        # It comes from a snapshot.
        adopt_state(new_call(context, 0, context.time_limit), context, context.core.vm, state)
    cdef Call call = link_target(state.link)
    cdef ContextState owner = call.context
    if owner is not None and not is_closed(owner):
        adopt_state(call, owner, context.core.vm, state)
    return call


def call_of_next_job(ContextState context):
    """None if there is no job. The jobs of calls that were stopped, or whose context has gone, are dropped."""
    cdef Isolate* vm = context.core.vm
    cdef Job* job = next_job(vm)
    cdef Call call
    cdef CallState* state
    while job != NULL:
        state = job.scope.state
        call = call_of(context, state)
        owner = call.context
        if owner is None or is_closed(owner):
            drop_next_jobs(vm, state)
        elif call.stop is not None:
            drop_next_jobs(vm, state)
            tidy_call(call, owner, vm, state)
        else:
            return call
        job = next_job(vm)
    return None


def call_of_next_timer(ContextState context):
    cdef Timer* timer = next_timer(context.core.vm, timer_queue_of(context, context.core.vm))
    return None if timer == NULL else call_of(context, timer.scope.state)


def listed_calls(ContextState context):
    """Those that have timers, tasks or waits."""
    cdef Vector* slots = timer_queue_of(context, context.core.vm).slots
    cdef uint32_t slot
    return [
        link_target((<CallState*>slots.items[slot]).link)
        for slot in range(slots.capacity)
        if has_kind(slots.items[slot], KIND_CALL_STATE) and (<CallState*>slots.items[slot]).link != NULL
    ]


def is_listed(Call call):
    return listed_state(call, call.context) != NULL


def has_timers(Call call):
    cdef CallState* state = listed_state(call, call.context)
    return state != NULL and state.timers != NULL


def count_timers(ContextState context):
    """How many are pending, and how many of those are referenced."""
    cdef TimerQueue* timers = context.timers.queue
    if timers == NULL:
        return 0, 0
    return timers.pending, timers.referenced


def first_due(ContextState context, Call call):
    """When that call's next timer is due, or with None any call's."""
    cdef Isolate* vm = context.core.vm
    if call is None:
        return first_due_time(vm, timer_queue_of(context, vm))
    cdef CallState* state = listed_state(call, context)
    return INFINITY if state == NULL else first_due_time_of(vm, context.timers.queue, state)


def settle_atomic_waits(ContextState context):
    """The seconds until an Atomics.waitAsync should be looked at again, or 0 if one has just ended."""
    cdef double delay = settle_async_waits(context.core.vm)
    return delay if next_job(context.core.vm) == NULL else 0.0


# Doing it

def run(Call call, double deadline, bint with_timers, home):
    """Runs the call's jobs, and timers, while it is their turn. False if that has taken off, as it may with a home."""
    return run_flight(new_flight(call, WORK_TIMERS if with_timers else WORK_JOBS, home), deadline)


def begin(Pending pending, home):
    """Likewise for the first turn of a call that found the isolate taken."""
    cdef Flight flight = new_flight(pending.call, WORK_JOBS, home)
    flight.pending = pending
    return run_flight(flight, pending.deadline)


cdef object act_for(Call call, double deadline, Operation operation, object subject, void* detail):
    cdef ContextState context = call.context
    cdef Entrance switch
    variables = switch_to_call(call, context, &switch, deadline)
    try:
        return operation(context, context.core.vm, subject, detail)
    finally:
        switch_back(call, context, &switch, variables)


cdef inline Promise* promise_of(Pending pending, Isolate* vm) noexcept:
    return <Promise*>handle_value(vm, (<Handle>pending.promise).handle)


cdef object add_watch(ContextState context, Isolate* vm, object pending, void* unused):
    watch_promise(pending, vm, promise_of(pending, vm))


def watch(Pending pending):
    """Makes its call `is_answered` when its promise settles."""
    act_for(pending.call, pending.deadline, add_watch, pending, NULL)


def has_result(Pending pending):
    return pending.promise is not None and promise_of(pending, pending.context.core.vm).state != PROMISE_PENDING


cdef object read_result(ContextState context, Isolate* vm, object pending, void* unused):
    return result_of(context, vm, promise_of(pending, vm), (<Pending>pending).form, (<Pending>pending).module)


def result(Pending pending):
    return act_for(pending.call, pending.deadline, read_result, pending, NULL)


def park(Call call):
    """Sets aside its jobs and timers for as long as it is their turn, until it is next run."""
    cdef ContextState context = call.context
    cdef CallState* state = listed_state(call, context)
    if next_job(context.core.vm) != NULL:
        park_jobs(context.core.vm, state)
    else:
        park_timers(context.core.vm, context.timers.queue, state)
    tidy_call(call, context, context.core.vm, state)


def has_parked_work(Call call):
    cdef CallState* state = listed_state(call, call.context)
    return state != NULL and (state.first_parked != NULL or state.overdue != NULL and state.overdue.first != NULL)


def tidy(Call call, bint drops_timers):
    """For a call whose record has changed. One that was stopped also loses its jobs."""
    cdef ContextState context = call.context
    cdef Isolate* vm = context.core.vm
    cdef CallState* state = listed_state(call, context)
    if state == NULL:
        return
    if call.stop is not None:
        discard_jobs(vm, state)
    if drops_timers:
        discard_timers(vm, state)
    # One that is running, further out, is tidied when it stops.
    if context.core.call is not call:
        tidy_call(call, context, vm, state)


# Host tasks

def open_task():
    """In a host function: a new promise's handle, the running call, and the ticket by which to settle the promise."""
    cdef Isolate* vm = <Isolate*>entered_isolate()
    cdef ContextState context = <ContextState>embedder_of(vm).context
    cdef Call call = running_call(vm)
    cdef Promise* promise = new_promise(vm)
    add_host_weight(vm, <Object*>promise, RECORDS_PER_HOST_CALL)
    cdef Vector* frames = capture_stack(vm, NULL)
    cdef Vector* task = new_vector(vm, TASK_WORDS, UNDEFINED)
    task.items[<int>TASK_PROMISE] = <Value>promise
    task.items[<int>TASK_SCOPE] = <Value>current_scope(vm)
    task.items[<int>TASK_FRAMES] = <Value>frames
    return opaque_handle(context, vm, <Value>promise), call, take_slot(vm, timer_queue_of(context, vm), task)


def drop_task(Call call, uint32_t ticket):
    """If the call was stopped, the promise is rejected for the sake of others that share it. True if there are jobs."""
    cdef ContextState context = call.context
    cdef Isolate* vm = context.core.vm
    cdef Promise* promise = <Promise*>(<Vector*>slot_value(context.timers.queue, ticket)).items[<int>TASK_PROMISE]
    cdef Realm* realm = vm.realm
    free_slot(context.timers.queue, ticket)
    if call.stop is None:
        return False
    vm.realm = context.realm
    cdef ErrorObject* error = new_error(
        vm, intrinsic(vm, ERROR_PROTOTYPE), new_ascii_string(vm, "The call that started this host function was stopped")
    )
    vm.realm = realm
    promise.handled = True
    reject_promise(vm, promise, <Value>error)
    return next_job(vm) != NULL


cdef object settle(ContextState context, Isolate* vm, object outcome, void* ticket):
    cdef Vector* task = <Vector*>slot_value(context.timers.queue, <size_t>ticket)
    cdef Promise* promise = <Promise*>task.items[<int>TASK_PROMISE]
    cdef Value value
    free_slot(context.timers.queue, <size_t>ticket)
    enter_task_scope(vm, <TaskScope*>task.items[<int>TASK_SCOPE])
    try:
        value = js_value(context, vm, outcome(), "result of an async function", 0)
    except Exception as error:
        if is_stop(error):
            raise
        value = error_for(context, vm, error)
        # A new error shows where the script called the host function.
        if has_kind(value, KIND_ERROR) and (<Vector*>(<ErrorObject*>value).stack).capacity == 0:
            store(vm, value, &(<ErrorObject*>value).stack, task.items[<int>TASK_FRAMES])
        reject_promise(vm, promise, value)
    else:
        resolve_promise(vm, promise, value)


def settle_task(Call call, double deadline, uint32_t ticket, outcome, home):
    """Settles the task's promise with what `outcome()` returns or raises, and then does as `run` does."""
    cdef Flight flight = new_flight(call, WORK_JOBS, home)
    flight.prelude, flight.subject, flight.detail = settle, outcome, <void*><size_t>ticket
    return run_flight(flight, deadline)
