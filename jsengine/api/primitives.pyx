# jsengine: python
"""What the host's services need of the engine beyond what handles offer: turns, promises and the heap."""

from jsengine.api.calls cimport RESULT_COPY, RESULT_HANDLE, result_of
from jsengine.api.contexts cimport evaluate_text
from jsengine.api.cpython cimport PySequence_Fast_ITEMS, entered_isolate, frame_base
from jsengine.api.entry cimport (
    ContextState, Embedder, Operation, Turn, charge_cpu_seconds, default_turn, embedder_of, holds_isolate, is_free,
    perform, running_context,
)
from jsengine.api.exposure.pacing cimport collect_both_heaps
from jsengine.api.values.handles cimport Handle, PythonArguments, call_with_arguments, object_handle, opaque_handle
from jsengine.api.values.outbound cimport python_value
from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.builtins.define cimport define_method
from jsengine.builtins.registry_gen cimport INTRINSIC_SOURCES
from jsengine.builtins.web.bytes cimport define_byte_functions
from jsengine.builtins.web.introspection cimport define_introspection_functions
from jsengine.builtins.web.promises cimport define_promise_functions
from jsengine.builtins.web.url cimport define_url_functions
from jsengine.bytecode.compile cimport COMPILE_SCRIPT
from jsengine.heap.collector cimport heap_statistics, set_stack_base
from jsengine.heap.core_cells_gen cimport KIND_OBJECT, Object, Value
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport UNDEFINED
from jsengine.jit.policy cimport abandon_compiling, age_compiled_code
from jsengine.objects.intrinsics_gen cimport INTRINSIC_COUNT
from jsengine.objects.isolate cimport Arguments, Isolate, argument, handle_value, intrinsic, new_handle, poll_isolate
from jsengine.objects.object cimport new_object
from jsengine.runtime.execution.jobs cimport enqueue_call
from jsengine.runtime.execution.promise cimport PROMISE_PENDING
from jsengine.runtime.lifecycle cimport peak_memory, wipe_unused_stack
from jsengine.runtime.operations.calls cimport require_callable

cdef enum:
    # More than the frames of a collection take.
    WIPED_STACK = 32 * 1024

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


def charge_cpu(double seconds):
    """For a builtin that has another thread compute: counts that against the call that it serves."""
    cdef Isolate* vm = <Isolate*>entered_isolate()
    charge_cpu_seconds(embedder_of(vm), seconds)
    embedder_of(vm).meter.next_reading = 0
    poll_isolate(vm, POLL_INTERVAL)


def is_vacant(ContextState context):
    return is_free(context.core)


def current_turn(ContextState context):
    """The deadline and the time limit of the call that this thread is in, or else of a new one."""
    cdef Embedder* embedder = &context.core.embedder
    cdef Turn turn = default_turn(context)
    if holds_isolate(embedder):
        return min(embedder.deadline, turn.deadline), embedder.turn.time_limit
    return turn.deadline, turn.time_limit


cdef object call_action(ContextState context, Isolate* vm, object action, void* unused):
    return action()


def run_turn(ContextState context, action, double deadline, double time_limit):
    """Calls `action` inside the isolate, so that all it does there is one call with those limits."""
    cdef Turn turn = Turn(deadline, time_limit)
    return perform(context, call_action, action, NULL, &turn)


cdef object retain_value(ContextState context, Isolate* vm, object name, void* handle):
    if <object>handle is not None:
        context.retained[name] = new_handle(vm, value_of(vm, <Handle?><object>handle))
    if name in context.retained:
        return python_value(context, vm, handle_value(vm, context.retained[name]))


def retained(ContextState context, str name, handle=None):
    """What the context keeps under that name, or None. Unlike a handle, it does not keep the context alive."""
    return run(context, retain_value, name, handle)


# Promises

cdef object read_outcome(ContextState context, Isolate* vm, object handle, void* copies):
    cdef Promise* promise = <Promise*>value_of(vm, handle)
    promise.handled = True
    if promise.state == PROMISE_PENDING:
        return STILL_PENDING
    return result_of(context, vm, promise, RESULT_COPY if <object>copies else RESULT_HANDLE, None)


def promise_outcome(Handle promise, copies):
    """Its value or PENDING, unless it raises its reason. The promise counts as handled from now on."""
    return run(promise.context, read_outcome, promise, copies)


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
    return opaque_handle(context, vm, evaluate_text(vm, source, <object>filename, COMPILE_SCRIPT))


def evaluate_opaquely(ContextState context, str source, str filename):
    """Like `call_opaquely`, for a script's completion value."""
    return run(context, evaluate_and_hold, source, filename)


# The heap

cdef object collect(ContextState context, Isolate* vm, object unused, void* nothing):
    if context.core.embedder.depth == 1:
        # The frames above hold no value, only what earlier calls left in them.
        set_stack_base(&vm.heap, frame_base())
    wipe_unused_stack(&vm.heap.limits, WIPED_STACK)
    peak_memory(vm)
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
