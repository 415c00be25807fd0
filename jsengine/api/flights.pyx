# jsengine: python
"""Scripts that run for an asyncio loop.

Such a script starts on the loop's thread, but on a side stack. If it is still running after a millisecond it takes off:
it is paused, the loop gets its thread back, and a worker thread resumes it. It lands, again on the loop's thread, to
call a host function and when it has finished. From take-off to landing the isolate is the flight's.
"""

from libc.math cimport INFINITY
from libc.string cimport memset

from jsengine.api.calls cimport (
    Call, Pending, RESULT_COPY, RESULT_COPY_IF_POSSIBLE, RESULT_HANDLE, ResultForm, end_turn, leaves_work, listed_state,
    new_call, new_pending, result_of, running_call, tidy_call, timer_queue_of, unlinked_running_call, watch_promise,
)
from jsengine.api.contexts cimport find_callee, seconds_of
from jsengine.api.cpython cimport (
    PyContext_Copy, PyContext_Enter, PyContext_Exit, PySequence_Fast_ITEMS, entered_isolate, frame_base,
    set_entered_isolate,
)
from jsengine.api.entry cimport (
    CAUSE_CANCEL, CAUSE_NONE, Callback, ContextState, Embedder, Entrance, IN_FLIGHT, IsolateCore, SideRun, Turn, admit,
    clean_up_after, current_greenlet, default_turn, drain_jobs, embedder_of, enter_context, guard_callback,
    holds_isolate, interrupt_call, is_closed, is_free, leave_context, lock_isolate, new_turn, own_isolate, release_gil,
    report_rejections, resume_call, start_running, stop_attending, stop_running,
)
from jsengine.api.values.handles cimport Handle
from jsengine.api.values.inbound cimport js_arguments, js_text
from jsengine.base.alarm cimport hurry_alarms
from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport keep_alive, monotonic_seconds
from jsengine.bytecode.compile cimport COMPILE_CELL, COMPILE_TYPESCRIPT
from jsengine.heap.collector cimport set_stack_base, stack_base_of
from jsengine.heap.promises_cells_gen cimport CallState, Promise
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.isolate cimport Isolate, handle_value
from jsengine.objects.vector cimport EMPTY_VECTOR, new_checked_vector
from jsengine.runtime.execution.jobs cimport (
    current_scope, enter_task_scope, job_queue, new_task_scope, next_job, queue_needs_attention, unpark_jobs,
)
from jsengine.runtime.execution.promise cimport PROMISE_PENDING
from jsengine.runtime.execution.side_stack cimport SideStack, free_side_stack, new_side_stack, resume_side_stack
from jsengine.runtime.execution.work cimport WORK_CALL, WORK_MODULE, WORK_SCRIPT, WORK_TIMERS, Work, WorkKind, try_work
from jsengine.runtime.lifecycle cimport can_enter, enter_isolate
from jsengine.runtime.operations.calls cimport check_argument_count

cimport cython

import sys

from jsengine.api.errors import ClosedError, refusal_error

cdef enum:
    MOST_SPARE_STACKS = 4

cdef double SLICE_SECONDS = 0.001

cdef SpinLock spares_lock
cdef SideStack* spare_stacks = NULL
cdef int spare_count = 0
cdef object get_running_loop = None


cdef SideStack* take_stack() noexcept:
    global spare_stacks, spare_count
    acquire_lock(&spares_lock)
    cdef SideStack* stack = spare_stacks
    if stack != NULL:
        spare_stacks = stack.next_spare
        spare_count -= 1
    release_lock(&spares_lock)
    return stack if stack != NULL else new_side_stack()


cdef void give_stack(SideStack* stack) noexcept:
    global spare_stacks, spare_count
    acquire_lock(&spares_lock)
    cdef bint is_kept = spare_count < MOST_SPARE_STACKS and stack.work == NULL
    if is_kept:
        stack.next_spare = spare_stacks
        spare_stacks = stack
        spare_count += 1
    release_lock(&spares_lock)
    if not is_kept:
        free_side_stack(stack)


cdef object find_running_loop():
    """A program that has not imported asyncio has no loop, and should not pay for the import."""
    global get_running_loop
    if get_running_loop is None:
        get_running_loop = getattr(sys.modules.get("asyncio.events"), "_get_running_loop", None)
    return None if get_running_loop is None else get_running_loop()


cdef int fail_if_thrown(Isolate* vm) except -1 nogil:
    return -1 if vm.exception != NULL else 0


# Running it

cdef void resume(Isolate* vm, SideRun* side, bint is_on_worker) noexcept nogil:
    cdef Embedder* embedder = embedder_of(vm)
    embedder.side = side
    start_running(vm)
    if is_on_worker:
        release_gil(embedder)
    resume_side_stack(side.stack)
    stop_running(vm)
    embedder.side = NULL


cdef bint run_slice(Flight flight, Isolate* vm, char* stack_base) noexcept:
    """Runs on the loop's thread until the work is done, which gives True, or should move."""
    cdef SideRun* side = &flight.side
    side.slice_end = monotonic_seconds() + SLICE_SECONDS
    hurry_alarms()
    while side.stack.work != NULL:
        if side.callback != NULL:
            side.result = guard_callback(vm, <Callback>side.callback, side.detail)
        resume(vm, side, False)
        enter_isolate(vm, stack_base)
        if side.stack.work != NULL and side.callback == NULL:
            return False
    give_stack(side.stack)
    side.stack = NULL
    return True


cdef bint set_out(Flight flight, Isolate* vm, bint may_take_off, char* stack_base) noexcept:
    """False if it must move to a worker."""
    flight.side.stack = take_stack() if may_take_off else NULL
    if flight.side.stack == NULL:
        start_running(vm)
        try_work(vm, &flight.work)
        stop_running(vm)
        return True
    flight.side.stack.vm = vm
    flight.side.stack.work = try_work
    flight.side.stack.detail = &flight.work
    return run_slice(flight, vm, stack_base)


cdef int prepare(Flight flight, Isolate* vm, tuple start) except -1:
    cdef Work work
    cdef Handle module
    memset(&work, 0, sizeof(Work))
    work.kind = start[0]
    flight.start = start
    subject, detail = start[1], start[2]
    if work.kind == WORK_CALL:
        work.callee = find_callee(vm, subject, &work.this)
        work.arguments = EMPTY_VECTOR
        if len(<tuple>detail):
            check_argument_count(vm, len(<tuple>detail))
            work.arguments = new_checked_vector(vm, len(<tuple>detail), UNDEFINED)
            js_arguments(
                flight.context, vm, PySequence_Fast_ITEMS(detail), len(<tuple>detail), work.arguments.items,
                work.arguments,
            )
    elif work.kind == WORK_SCRIPT:
        work.source = js_text(vm, subject)
        work.filename = js_text(vm, detail)
        work.goal = start[3]
    else:
        module = subject()
        flight.start = (start[0], subject, module)
        work.callee = handle_value(vm, module.handle)
    flight.work = work
    return 0


cdef int note_outcome(Flight flight, Isolate* vm, Promise* outcome) except -1:
    """For work that is over."""
    fail_if_thrown(vm)
    if flight.pending is not None:
        flight.pending.module = flight.start[2] if flight.work.kind == WORK_MODULE else None
        watch_promise(flight.pending, vm, outcome)
    if next_job(vm) == NULL:
        report_rejections(flight.context, vm)
    return 0


cdef object enter_variables(Call call):
    if call.variables is None:
        return None
    try:
        PyContext_Enter(call.variables)
        return call.variables
    except RuntimeError:
        # A host function of this call is waiting, further out.
        variables = PyContext_Copy(call.variables)
        PyContext_Enter(variables)
        return variables


@cython.final
@cython.freelist(4)
cdef class Flight:
    """One stretch of a call's work. Python sees it only once it has taken off, as its isolate's `_flight`."""

    def __dealloc__(self):
        if self.side.stack != NULL:
            give_stack(self.side.stack)

    @cython.critical_section
    def claim(self):
        """True once after each take-off, for whoever will find it a worker."""
        needs_worker, self.needs_worker = self.needs_worker, False
        return needs_worker

    def fly(self):
        """In a worker: runs until the script must land."""
        self.side.slice_end = INFINITY
        resume(self.context.core.vm, &self.side, True)
        with cython.critical_section(self):
            self.has_arrived = True

    def land(self, action):
        """Takes the isolate back, and calls `action`, which must first of all call `proceed`."""
        cdef void* greenlet = current_greenlet()
        with cython.critical_section(self):
            if not self.has_arrived:
                return
            self.has_arrived = False
        cdef ContextState entered = self.entered
        cdef Entrance entrance = self.entrance
        entrance.isolate = entered_isolate()
        with cython.critical_section(entered.core):
            entered.core._flight = None
            own_isolate(&entered.core.embedder, greenlet)
        enter_isolate(entered.core.vm, frame_base())
        set_entered_isolate(entered.core.vm)
        try:
            action()
        finally:
            leave_or_hand_over(entered, &entrance)

    def proceed(self):
        """Goes on with the work. False if it has taken off again."""
        return carry_on(self, enter_variables(self.call), False)


cdef bint carry_on(Flight flight, object variables, bint is_new) except -1:
    cdef IsolateCore isolate = flight.context.core
    cdef Isolate* vm = isolate.vm
    cdef bint is_over = True
    cdef bint may_take_off = flight.home is not None and isolate.embedder.depth == 1
    cdef char* outer_base = stack_base_of(&vm.heap)
    try:
        if is_new:
            if isolate.embedder.depth == 1 and flight.switch.scope == NULL:
                # No frame of the visit holds a value, but their stale words would keep garbage.
                enter_isolate(vm, frame_base())
            if flight.pending is not None:
                prepare(flight, vm, flight.pending.start)
            elif flight.prelude != NULL:
                flight.prelude(flight.context, vm, flight.subject, flight.detail)
            is_over = set_out(flight, vm, may_take_off, outer_base)
        else:
            is_over = run_slice(flight, vm, outer_base)
        set_stack_base(&vm.heap, outer_base)
        if is_over:
            note_outcome(flight, vm, flight.work.outcome)
        return is_over
    finally:
        set_stack_base(&vm.heap, outer_base)
        if is_over:
            switch_back(flight.call, flight.context, &flight.switch if flight.has_switched else NULL, variables)
        else:
            with cython.critical_section(isolate):
                isolate._flight = flight
            if variables is not None:
                PyContext_Exit(variables)


cdef object switch_to_call(Call call, ContextState context, Entrance* switch, double deadline):
    cdef Isolate* vm = context.core.vm
    cdef Embedder* embedder = embedder_of(vm)
    with cython.critical_section(context.core):
        # Another thread may have closed it since it was chosen.
        if context.realm == NULL:
            raise ClosedError("The context is closed")
        context.depth += 1
    cdef CallState* state = listed_state(call, context)
    variables = None if context.core.call is call else enter_variables(call)
    interrupt_call(context, switch, Turn(call.deadline, call.time_limit))
    switch.realm, switch.context, switch.deadline = vm.realm, embedder.context, embedder.deadline
    if state != NULL:
        enter_task_scope(vm, new_task_scope(vm, state, UNDEFINED))
    context.core.call = call
    vm.realm = context.realm
    embedder.context = <void*>context
    embedder.deadline = deadline
    embedder.tally = call.tally
    return variables


cdef int switch_back(Call call, ContextState context, Entrance* switch, object variables) except -1:
    """Without a `switch`, the call was the one that entered."""
    cdef Isolate* vm = context.core.vm
    cdef Embedder* embedder = embedder_of(vm)
    if embedder.is_attended:
        stop_attending(embedder)
    with cython.critical_section(context.core):
        if embedder.requested_stop == CAUSE_CANCEL and embedder.depth == 1:
            embedder.requested_stop = CAUSE_NONE
    call.tally = embedder.tally
    try:
        running_call(vm)
        if switch == NULL or switch.call != <void*>call:
            tidy_call(call, context, vm, current_scope(vm).state)
        else:
            # It is still running, further out.
            call.is_answered |= current_scope(vm).state.is_answered
            current_scope(vm).state.is_answered = False
            switch.tally = call.tally
    finally:
        if switch == NULL:
            context.core.call = None
            enter_task_scope(vm, NULL)
            embedder.deadline = INFINITY
        else:
            resume_call(context, switch)
            vm.realm, embedder.context, embedder.deadline = switch.realm, switch.context, switch.deadline
            with cython.critical_section(context.core):
                context.depth -= 1
        if variables is not None:
            PyContext_Exit(variables)
    return 0


cdef Flight new_flight(Call call, WorkKind kind, object home):
    cdef Flight flight = Flight.__new__(Flight)
    flight.call, flight.context, flight.home = call, call.context, home
    flight.work.kind = kind
    if kind == WORK_TIMERS:
        flight.work.timers = timer_queue_of(flight.context, flight.context.core.vm)
    return flight


cdef bint run_flight(Flight flight, double deadline) except -1:
    cdef Entrance switch
    cdef Isolate* vm = flight.context.core.vm
    if flight.home is not None and embedder_of(vm).depth == 1 and job_queue(vm).scope != NULL:
        # The visit has done something on its own account. Nothing would pin its scope during a flight.
        end_turn(<ContextState>embedder_of(vm).context, vm)
    variables = switch_to_call(flight.call, flight.context, &switch, deadline)
    unpark_jobs(vm, current_scope(vm).state)
    flight.switch, flight.has_switched = switch, True
    try:
        return carry_on(flight, variables, True)
    finally:
        # The copy pins the outer call's scope.
        keep_alive(&switch)


cdef int leave_or_hand_over(ContextState context, Entrance* entrance) except -1:
    cdef Flight flight = context.core._flight
    if flight is None:
        return leave_context(context, entrance)
    flight.entered, flight.entrance = context, entrance[0]
    set_entered_isolate(entrance.isolate)
    with cython.critical_section(context.core, flight):
        flight.needs_worker = True
        context.core.embedder.owner = IN_FLIGHT
    return 0


# Starting a call

cdef inline bint is_cell(tuple start) except -1:
    return start[0] == WORK_SCRIPT and <int>start[3] & ~COMPILE_TYPESCRIPT == COMPILE_CELL


cdef inline ResultForm form_for(tuple start) except *:
    if start[0] == WORK_CALL:
        return RESULT_COPY
    return RESULT_COPY_IF_POSSIBLE if is_cell(start) else RESULT_HANDLE


cdef Pending pending_for(ContextState context, Call call, tuple start, double deadline):
    cdef Pending pending = new_pending(context, call, deadline)
    pending.form = form_for(start)
    pending.lingers = is_cell(start)
    return pending


cdef object run_first_turn(ContextState context, Isolate* vm, tuple start, char* stack_base):
    cdef Flight flight = Flight.__new__(Flight)
    cdef Embedder* embedder = embedder_of(vm)
    if embedder.depth == 1 and not can_enter(vm):
        raise refusal_error()
    flight.context = context
    prepare(flight, vm, start)
    if not set_out(flight, vm, embedder.depth == 1 and find_running_loop() is not None, stack_base):
        flight.call = unlinked_running_call(vm)
        flight.pending = pending_for(context, flight.call, start, embedder.deadline)
        with cython.critical_section(context.core):
            context.core._flight = flight
        return flight.pending
    cdef Promise* promise = flight.work.outcome
    fail_if_thrown(vm)
    module = flight.start[2] if flight.work.kind == WORK_MODULE else None
    if promise.state != PROMISE_PENDING and next_job(vm) == NULL and not (leaves_work(context, vm) and is_cell(start)):
        if embedder.depth == 1 and queue_needs_attention(vm):
            drain_jobs(context, vm)
        return result_of(context, vm, promise, form_for(start), module)
    flight.pending = pending_for(context, running_call(vm), start, embedder.deadline)
    flight.pending.is_nested = context.depth > 1
    note_outcome(flight, vm, promise)
    return flight.pending


cdef object start_work(ContextState context, tuple start, object time_limit):
    """The result, or else a Pending. That may have taken off, or not have begun."""
    cdef Turn turn = default_turn(context) if time_limit is ... else new_turn(context, seconds_of(time_limit))
    cdef Entrance entrance
    cdef Pending pending
    admit(context, &turn)
    if is_closed(context):
        raise ClosedError("The context is closed")
    if (context._queued_count or not is_free(context.core)) and not holds_isolate(&context.core.embedder):
        pending = pending_for(context, new_call(context, turn.deadline, turn.time_limit), start, turn.deadline)
        pending.start = start
        return pending
    lock_isolate(context, turn.deadline)
    enter_context(context, &entrance, turn, frame_base())
    try:
        return run_first_turn(context, context.core.vm, start, frame_base())
    except BaseException as error:
        if entrance.is_outermost:
            clean_up_after(context, context.core.vm, error)
        raise
    finally:
        leave_or_hand_over(context, &entrance)


def start_call(ContextState context, name, tuple arguments, time_limit):
    return start_work(context, (<int>WORK_CALL, name, arguments), time_limit)


def start_script(ContextState context, source, filename, goal, time_limit):
    return start_work(context, (<int>WORK_SCRIPT, source, filename, goal), time_limit)


def start_module(ContextState context, load):
    """`load()` gives the module's handle."""
    return start_work(context, (<int>WORK_MODULE, load, None), ...)
