# jsengine: python
"""Starting a cell's code in an isolate. host/cells.py has the rest of `run_cell`."""

from jsengine.api.calls cimport (
    Pending, RESULT_COPY_IF_POSSIBLE, RESULT_OPAQUE, ResultForm, leaves_work, result_in_form, result_of,
)
from jsengine.api.contexts cimport checked_filename, goal_in, seconds_of, wait_for
from jsengine.api.entry cimport (
    ContextState, Turn, default_turn, drain_jobs, embedder_of, holds_isolate, is_closed, is_free, new_turn, perform,
    start_running, stop_running,
)
from jsengine.api.failures cimport message_for_scripts
from jsengine.api.values.inbound cimport js_text
from jsengine.api.values.outbound cimport python_string
from jsengine.base.text cimport Text
from jsengine.bytecode.compile cimport COMPILE_CELL, CompileGoal
from jsengine.bytecode.format cimport FUNCTION_ASYNC, FunctionTemplate
from jsengine.heap.core_cells_gen cimport Code, String, Value, Vector
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.execution.cells cimport drop_uninitialized_lexicals
from jsengine.runtime.execution.evaluate cimport compile_code, run_global_code
from jsengine.runtime.execution.jobs cimport queue_needs_attention
from jsengine.runtime.execution.promise cimport PROMISE_PENDING, fulfill_promise, new_promise, to_promise
from jsengine.runtime.execution.work cimport is_thenable
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys

from jsengine.api import flights

cdef struct CellRequest:
    void* filename
    CompileGoal goal
    ResultForm form
    bint waits


cdef object run_code(ContextState context, Isolate* vm, object source, void* detail):
    cdef CellRequest* request = <CellRequest*>detail
    cdef bint is_async
    cdef Value value = evaluate_cell(vm, source, <object>request.filename, request.goal, &is_async)
    cdef Promise* promise = NULL
    if is_async or (request.waits and is_thenable(vm, value)):
        promise = to_promise(vm, value)
        promise.handled = True
    if embedder_of(vm).depth == 1 and queue_needs_attention(vm):
        drain_jobs(context, vm)
    if not (request.waits and leaves_work(context, vm)):
        if promise == NULL:
            return result_in_form(context, vm, value, request.form)
        if promise.state != PROMISE_PENDING:
            return result_of(context, vm, promise, request.form, None)
    if promise == NULL:
        promise = new_promise(vm)
        fulfill_promise(vm, promise, value)
    cdef Pending pending = wait_for(context, vm, promise, request.form)
    pending.lingers = request.waits
    return pending


cdef Value run_detachably(Isolate* vm, Text text, Text filename, CompileGoal goal, bint* is_async) except NULL nogil:
    cdef Code* code
    start_running(vm)
    try:
        code = compile_code(vm, text, filename, goal)
        is_async[0] = (<FunctionTemplate*>code.template).flags & FUNCTION_ASYNC
        return run_global_code(vm, code)
    finally:
        stop_running(vm)


cdef inline Value evaluate_cell(
    Isolate* vm, object source, object filename, CompileGoal goal, bint* is_async
) except NULL:
    cdef Text text = js_text(vm, source)
    return run_detachably(vm, text, js_text(vm, filename), goal, is_async)


def run(ContextState context, str source, str filename, bint typescript, time_limit, bint copies, bint waits):
    """The value, or else a Pending. If it `waits`, that is also for a promised value, and for the work that is left."""
    cdef ResultForm form = RESULT_COPY_IF_POSSIBLE if copies else RESULT_OPAQUE
    cdef CellRequest request = CellRequest(<void*>filename, goal_in(COMPILE_CELL, typescript), form, waits)
    cdef Turn turn = default_turn(context) if time_limit is ... else new_turn(context, seconds_of(time_limit))
    return perform(context, run_code, source, &request, &turn)


def start(ContextState context, str source, str filename, bint typescript, time_limit):
    """As `run` when it copies and waits, for an asyncio loop."""
    return flights.start_script(context, source, filename, goal_in(COMPILE_CELL, typescript), time_limit)


def check_arguments(source, time_limit):
    checked_filename(source, "")
    if time_limit is not ...:
        seconds_of(time_limit)


cdef object drop_names(ContextState context, Isolate* vm, object unused, void* nothing):
    drop_uninitialized_lexicals(vm)


def release_names(ContextState context):
    """Those that a failed cell never came to declare. That is not worth waiting for the isolate."""
    if not is_closed(context) and (is_free(context.core) or holds_isolate(&context.core.embedder)):
        perform(context, drop_names, None, NULL, NULL)


cdef object list_names(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef Vector* names = enumerable_own_keys(vm, vm.realm.lexicals)
    return [python_string(vm, <String*>names.items[index]) for index in range(names.capacity)]


def lexical_names(ContextState context):
    """The global variables that are no properties of the global object."""
    return perform(context, list_names, None, NULL, NULL)


def visible_message(ContextState context, error):
    """What scripts see of a host function's exception."""
    return message_for_scripts(context, error)
