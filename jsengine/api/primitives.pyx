# jsengine: python
"""What the host's services need of the engine beyond what handles offer: turns, promises and the heap."""

from libc.stdint cimport uint64_t

from jsengine.api.contexts cimport evaluate_text
from jsengine.api.cpython cimport PySequence_Fast_ITEMS, PyThread_get_thread_ident, entered_isolate
from jsengine.api.entry cimport (
    ContextState, Embedder, Operation, Turn, drain_jobs, embedder_of, new_turn, perform, running_context,
)
from jsengine.api.exposure.links cimport add_host_weight
from jsengine.api.exposure.pacing cimport collect_both_heaps
from jsengine.api.failures cimport error_for
from jsengine.api.values.handles cimport (
    Handle, JSObject, PythonArguments, call_with_arguments, object_handle, opaque_handle,
)
from jsengine.api.values.inbound cimport js_value
from jsengine.api.values.outbound cimport python_copy, python_value
from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.base.platform cimport monotonic_seconds
from jsengine.builtins.define cimport define_method
from jsengine.builtins.registry_gen cimport INTRINSIC_SOURCES
from jsengine.builtins.web.bytes cimport define_byte_functions
from jsengine.builtins.web.introspection cimport define_introspection_functions
from jsengine.builtins.web.promises cimport define_promise_functions
from jsengine.builtins.web.url cimport define_url_functions
from jsengine.heap.collector cimport heap_statistics
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, Object, Value
from jsengine.heap.promises_cells_gen cimport Job, Promise
from jsengine.heap.value cimport UNDEFINED
from jsengine.jit.policy cimport abandon_compiling, age_compiled_code
from jsengine.objects.intrinsics_gen cimport INTRINSIC_COUNT
from jsengine.objects.isolate cimport (
    Arguments, Isolate, argument, handle_value, intrinsic, new_handle, poll_isolate, store,
)
from jsengine.objects.object cimport new_object
from jsengine.runtime.data.waiters cimport settle_async_waits
from jsengine.runtime.errors cimport throw_value
from jsengine.runtime.execution.jobs cimport enqueue_call, has_jobs, job_queue
from jsengine.runtime.execution.promise cimport (
    PROMISE_PENDING, PROMISE_REJECTED, new_promise, promise_then, reject_promise, resolve_promise,
)
from jsengine.runtime.operations.calls cimport require_callable

from jsengine.api.errors import is_stop

cdef enum:
    # The awaitable, the asyncio task that runs it, and whatever that is waiting for.
    RECORDS_PER_HOST_CALL = 3

cdef object STILL_PENDING = object()
PENDING = STILL_PENDING


cdef inline object run(ContextState context, Operation operation, object subject, object detail):
    return perform(context, operation, subject, <void*>detail, NULL)


cdef inline Value value_of(Isolate* vm, Handle handle) noexcept:
    return handle_value(vm, handle.handle)


# Turns

def current_context():
    """The context of the script that called the running host function."""
    return running_context(<Isolate*>entered_isolate())


def check_limits():
    """For a host function that works for long: raises the stop, if the call that it serves is due one."""
    cdef Isolate* vm = <Isolate*>entered_isolate()
    poll_isolate(vm, POLL_INTERVAL)


def current_turn(ContextState context):
    """The deadline and number of the call that this thread is in, or else of a new one."""
    cdef Embedder* embedder = &context.core.embedder
    cdef Turn turn = new_turn(context, context.time_limit)
    if embedder.owner == PyThread_get_thread_ident():
        return min(embedder.deadline, turn.deadline), embedder.call
    return turn.deadline, turn.call


cdef object call_and_drain(ContextState context, Isolate* vm, object action, void* unused):
    # A host function that waits for a promise needs the jobs, though it may be inside one itself.
    cdef Job* was_running = job_queue(vm).running
    cdef uint64_t call = embedder_of(vm).call
    job_queue(vm).running = NULL
    try:
        result = action()
        drain_jobs(context, vm)
        return result
    finally:
        store(vm, job_queue(vm), &job_queue(vm).running, was_running)
        embedder_of(vm).call = call


def run_turn(ContextState context, action, double deadline, uint64_t call):
    """Calls `action` inside the isolate as a part of that call, and then runs the promise jobs."""
    cdef Turn turn = Turn(deadline, call)
    return perform(context, call_and_drain, action, NULL, &turn)


def continue_call(ContextState context, uint64_t call):
    """What the rest of this `run_turn` starts will belong to that call."""
    context.core.embedder.call = call


cdef object poll_engine(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef double delay = settle_async_waits(vm)
    return 0.0 if has_jobs(vm) else delay


def engine_delay(ContextState context):
    """The seconds until the engine has work of its own: promise jobs, or the end of an Atomics.waitAsync."""
    return run(context, poll_engine, None, None)


cdef object retain_value(ContextState context, Isolate* vm, object name, void* handle):
    if <object>handle is not None:
        context.retained[name] = new_handle(vm, value_of(vm, <Handle?><object>handle))
    if name in context.retained:
        return python_value(context, vm, handle_value(vm, context.retained[name]))


def retained(ContextState context, str name, handle=None):
    """What the context keeps under that name, or None. Unlike a handle, it does not keep the context alive."""
    return run(context, retain_value, name, handle)


cdef object weigh(ContextState context, Isolate* vm, object handle, void* unused):
    add_host_weight(vm, <Object*>value_of(vm, handle), 1)


def count_record_for(JSObject handle not None):
    """Counts a small Python record against the memory limit for as long as that object lives."""
    run(handle.context, weigh, handle, None)


def monotonic_time():
    """The clock of deadlines."""
    return monotonic_seconds()


# Promises

cdef object create_promise(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef Promise* promise = new_promise(vm)
    add_host_weight(vm, <Object*>promise, RECORDS_PER_HOST_CALL)
    return opaque_handle(context, vm, <Value>promise)


def new_host_promise(ContextState context):
    return run(context, create_promise, None, None)


cdef object settle(ContextState context, Isolate* vm, object promise, void* outcome):
    cdef Value value
    try:
        value = js_value(context, vm, (<object>outcome)(), "result of an async function", 0)
    except Exception as error:
        if is_stop(error):
            raise
        value = error_for(context, vm, error)
        reject_promise(vm, <Promise*>value_of(vm, promise), value)
    else:
        resolve_promise(vm, <Promise*>value_of(vm, promise), value)


def settle_promise(Handle promise, outcome):
    """Settles a host's promise with what `outcome()` returns or raises."""
    run(promise.context, settle, promise, outcome)


cdef object read_outcome(ContextState context, Isolate* vm, object handle, void* copies):
    cdef Promise* promise = <Promise*>value_of(vm, handle)
    promise.handled = True
    if promise.state == PROMISE_PENDING:
        return STILL_PENDING
    if promise.state == PROMISE_REJECTED:
        throw_value(vm, promise.result)
    if <object>copies:
        return python_copy(context, vm, promise.result, "result", 0)
    return python_value(context, vm, promise.result)


def promise_outcome(Handle promise, copies):
    """Its value or PENDING, unless it raises its reason. The promise counts as handled from now on."""
    return run(promise.context, read_outcome, promise, copies)


cdef object add_watcher(ContextState context, Isolate* vm, object promise, void* watcher):
    cdef Value function = js_value(context, vm, <object>watcher, "watcher", 0)
    promise_then(vm, <Promise*>value_of(vm, promise), function, function, NULL)


def watch_promise(Handle promise, watcher):
    """Calls `watcher()` in a job once it has settled."""
    run(promise.context, add_watcher, promise, watcher)


# Functions that only the host's own scripts get

cdef Value queue_microtask(Isolate* vm, Arguments* args) except NULL nogil:
    enqueue_call(vm, require_callable(vm, argument(args, 0)), NULL)
    return UNDEFINED


cdef object create_natives(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef Object* natives = new_object(vm, KIND_OBJECT, NULL)
    define_introspection_functions(vm, natives)
    define_method(vm, natives, "queueMicrotask", queue_microtask, 1)
    define_byte_functions(vm, natives)
    define_url_functions(vm, natives)
    define_promise_functions(vm, natives)
    return object_handle(context, vm, natives)


def native_functions(ContextState context):
    """An object with `kindOf`, `internalSlots`, `queueMicrotask` and the functions of builtins/web."""
    return run(context, create_natives, None, None)


cdef dict number_builtin_globals():
    cdef int number
    return {
        INTRINSIC_SOURCES[number].global_name.decode(): number
        for number in range(INTRINSIC_COUNT)
        if INTRINSIC_SOURCES[number].global_name != NULL
    }


cdef dict BUILTIN_NUMBERS = number_builtin_globals()
BUILTIN_GLOBALS = tuple(BUILTIN_NUMBERS)


cdef object read_builtins(ContextState context, Isolate* vm, object names, void* unused):
    return [object_handle(context, vm, intrinsic(vm, BUILTIN_NUMBERS[name])) for name in names]


def original_globals(ContextState context, names):
    """What those of BUILTIN_GLOBALS were before any script ran."""
    return run(context, read_builtins, names, None)


cdef object hold_exactly(ContextState context, Isolate* vm, object function, void* arguments):
    cdef PythonArguments given = PythonArguments(PySequence_Fast_ITEMS(<object>arguments), len(<tuple>arguments))
    return opaque_handle(context, vm, call_with_arguments(context, vm, value_of(vm, function), UNDEFINED, &given))


def call_opaquely(Handle function, *arguments):
    """The result as a handle that crosses back as exactly that value, whatever it is."""
    return run(function.context, hold_exactly, function, arguments)


cdef object evaluate_and_hold(ContextState context, Isolate* vm, object source, void* filename):
    return opaque_handle(context, vm, evaluate_text(vm, source, <object>filename))


def evaluate_opaquely(ContextState context, str source, str filename):
    """Like `call_opaquely`, for a script's completion value."""
    return run(context, evaluate_and_hold, source, filename)


# The heap

cdef object collect(ContextState context, Isolate* vm, object unused, void* nothing):
    abandon_compiling(vm)
    age_compiled_code(vm)
    collect_both_heaps(context.core)


def collect_garbage(ContextState context):
    run(context, collect, None, None)


cdef object read_statistics(ContextState context, Isolate* vm, object unused, void* nothing):
    cdef dict statistics = heap_statistics(&vm.heap)
    return {"used_bytes": vm.heap.limits.memory_used, "memory_limit": context.core.memory_limit, **statistics}


def heap_stats(ContextState context):
    return run(context, read_statistics, None, None)
