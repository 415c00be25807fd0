# jsengine: python
"""What Python keeps of a call.

A plain call has no record. One is made when a call leaves something behind: a timer, a host task or a reaction. The
call's state in the heap links to the record, and the record finds the state again only while that is listed in its
context's timer queue. So neither keeps the other, or the context, alive for longer than there is work.
"""

from jsengine.api.cpython cimport PyContext_CopyCurrent, PyThread_get_thread_ident, PyWeakref_NewRef
from jsengine.api.entry cimport ContextState, Embedder, IsolateCore, Tally, embedder_of
from jsengine.api.exposure.links cimport link_target, new_quiet_link
from jsengine.api.values.handles cimport Handle, JSPromise, object_handle, opaque_handle
from jsengine.api.values.outbound cimport python_copy, python_value
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.promises_cells_gen cimport CallState, KIND_CALL_STATE, Promise, TimerQueue
from jsengine.heap.value cimport has_kind, is_object
from jsengine.objects.isolate cimport Isolate, handle_value, store
from jsengine.runtime.errors cimport throw_value
from jsengine.runtime.execution.jobs cimport (
    JOB_ANSWER_CALL, current_scope, discard_jobs, enter_task_scope, new_job, next_job, queue_needs_attention,
)
from jsengine.runtime.execution.promise cimport PROMISE_PENDING, PROMISE_REJECTED, add_reaction
from jsengine.runtime.execution.timers cimport (
    discard_timers, list_call, open_timer_queue, slot_value, unlist_call_if_idle,
)
from jsengine.runtime.modules.modules cimport get_module_namespace

cimport cython


@cython.final
cdef class Call:
    """One call from Python, with all that follows from it. `variables` is a copy of its caller's contextvars."""

    @property
    def context(self):
        """None once that has been freed."""
        return self.context_reference()

    def clear_tally(self):
        self.tally = Tally(0, 0)


@cython.final
cdef class Pending:
    """A caller's wait for a result. One that `is_nested` is made by a host function, inside the call that it serves."""


cdef Call new_call(ContextState context, double deadline, double time_limit):
    cdef Call call = Call.__new__(Call)
    call.context_reference = PyWeakref_NewRef(context, None)
    call.deadline = deadline
    call.time_limit = time_limit
    call.thread = PyThread_get_thread_ident()
    call.variables = PyContext_CopyCurrent()
    call.waits = []
    call.tasks = {}
    return call


cdef Call unlinked_running_call(Isolate* vm):
    cdef Embedder* embedder = embedder_of(vm)
    cdef ContextState context = <ContextState>embedder.context
    if context.core.call is None:
        context.core.call = new_call(context, embedder.turn.deadline, embedder.turn.time_limit)
    return <Call>context.core.call


cdef Call running_call(Isolate* vm):
    cdef Call call = unlinked_running_call(vm)
    adopt_state(call, <ContextState>embedder_of(vm).context, vm, current_scope(vm).state)
    return call


cdef TimerQueue* timer_queue_of(ContextState context, Isolate* vm) noexcept:
    return open_timer_queue(vm, &context.timers)


cdef CallState* listed_state(Call call, ContextState context) noexcept:
    if call.slot == 0 or context.timers.queue == NULL:
        return NULL
    cdef Value state = slot_value(context.timers.queue, call.slot)
    if not has_kind(state, KIND_CALL_STATE) or (<CallState*>state).link == NULL:
        return NULL
    return <CallState*>state if link_target((<CallState*>state).link) is call else NULL


cdef int adopt_state(Call call, ContextState context, Isolate* vm, CallState* state) except -1:
    if state.link == NULL:
        store(vm, state, &state.link, new_quiet_link(context, vm, call))
    list_call(vm, timer_queue_of(context, vm), state)
    call.slot = state.slot
    return 0


cdef int tidy_call(Call call, ContextState context, Isolate* vm, CallState* state) except -1:
    call.has_timers = state.timers != NULL
    call.is_answered |= state.is_answered
    state.is_answered = False
    state.is_held = len(call.waits) != 0 or len(call.tasks) != 0 or state.first_parked != NULL
    unlist_call_if_idle(timer_queue_of(context, vm), state)
    if state.outstanding == 0 and not state.is_held:
        # The link may outlast a request by far, and its variables should not.
        state.link = NULL
        call.variables = None
    return 0


cdef int end_turn(ContextState context, Isolate* vm) except -1:
    cdef CallState* state = current_scope(vm).state
    cdef Call call = None
    if context.core.call is not None or state.outstanding:
        call = running_call(vm)
        call.tally = embedder_of(vm).tally
        tidy_call(call, context, vm, state)
    elif state.slot:
        unlist_call_if_idle(context.timers.queue, state)
    enter_task_scope(vm, NULL)
    context.core.call = None
    if call is not None and not call.waits and (call.has_timers or call.tasks):
        context._services().loop.note_return(context, call)
    elif context._wait_count and (call is None or not call.waits):
        context._services().loop.note_change(context)
    return 0


cdef int stop_running_call(ContextState context, Isolate* vm, object error) except -1:
    cdef CallState* state = current_scope(vm).state
    discard_jobs(vm, state)
    discard_timers(vm, state)
    cdef Call call = running_call(vm) if state.outstanding or context.core.call is not None else None
    if call is None:
        return 0
    if call.tasks:
        context._services().loop.stop_call(context, call, error)
    call.stop = type(error)
    return 0


cdef int note_result(Isolate* vm, object result) except -1:
    if type(result) is JSPromise and (
        current_scope(vm).state.timers != NULL or (<IsolateCore>embedder_of(vm).core).call is not None
    ):
        (<JSPromise>result).call = running_call(vm)
    return 0


cdef Pending new_pending(ContextState context, Call call, double deadline):
    cdef Pending pending = Pending.__new__(Pending)
    pending.context = context
    pending.call = call
    pending.deadline = deadline
    pending.terminations = context._terminations
    if call is not None:
        call.waits.append(pending)
    return pending


cdef int watch_promise(Pending pending, Isolate* vm, Promise* promise) except -1:
    if pending.promise is None:
        pending.promise = opaque_handle(pending.context, vm, <Value>promise)
    promise.handled = True
    if promise.state == PROMISE_PENDING:
        add_reaction(vm, promise, new_job(vm, JOB_ANSWER_CALL, NULL, NULL, NULL))
    else:
        current_scope(vm).state.is_answered = True
    pending.is_watching = True
    pending.left_jobs = next_job(vm) != NULL
    return 0


cdef object result_of(ContextState context, Isolate* vm, Promise* promise, ResultForm form, object module):
    if promise.state == PROMISE_REJECTED:
        throw_value(vm, promise.result)
    if module is not None:
        return object_handle(context, vm, get_module_namespace(vm, <Module*>handle_value(vm, (<Handle>module).handle)))
    return result_in_form(context, vm, promise.result, form)


cdef object result_in_form(ContextState context, Isolate* vm, Value value, ResultForm form):
    if form == RESULT_HANDLE:
        return python_value(context, vm, value)
    if form == RESULT_OPAQUE:
        return opaque_handle(context, vm, value)
    try:
        return python_copy(context, vm, value, "result", 0)
    except (TypeError, RecursionError):
        if form == RESULT_COPY or not is_object(value):
            raise
    return object_handle(context, vm, <Object*>value)


cdef bint leaves_work(ContextState context, Isolate* vm) except -1:
    if context.depth > 1 or not queue_needs_attention(vm):
        return False
    return current_scope(vm).state.timers != NULL or (context.core.call is not None and (<Call>context.core.call).tasks)
