# jsengine: python
"""What a sandbox needs of the engine, beyond what a Context offers."""

from jsengine.api.calls cimport Pending
from jsengine.api.contexts cimport awaited_copy, checked_filename, evaluate_text, goal_in, seconds_of
from jsengine.api.entry cimport (
    CAUSE_NONE, CAUSE_TERMINATE, ContextState, Embedder, Turn, default_turn, new_turn, perform, request_stop,
)
from jsengine.api.failures cimport traceback_at
from jsengine.bytecode.compile cimport COMPILE_AWAITING_SCRIPT
from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cimport cython


cdef object evaluate_and_copy(ContextState context, Isolate* vm, object source, void* details):
    filename, typescript = <tuple>details
    cdef Value value = evaluate_text(vm, source, filename, goal_in(COMPILE_AWAITING_SCRIPT, typescript))
    return awaited_copy(context, vm, value)


def evaluate(ContextState context not None, time_limit, source, filename, typescript):
    """A script, which may use `await`. Its value is awaited and copied, as that of `call` is."""
    cdef Turn turn = default_turn(context) if time_limit is ... else new_turn(context, seconds_of(time_limit))
    details = filename, typescript
    result = perform(context, evaluate_and_copy, source, <void*>details, &turn)
    return context._services().loop.wait(result) if type(result) is Pending else result


def terminate_if_inside(ContextState context not None, unsigned long thread):
    cdef Embedder* embedder = &context.core.embedder
    with cython.critical_section(context.core):
        if embedder.owner == thread and context.depth and embedder.requested_stop == CAUSE_NONE:
            request_stop(context.core, CAUSE_TERMINATE)


def seconds_in(time_limit):
    return seconds_of(time_limit)


def checked_source(source, filename):
    """Gives the filename, as a str."""
    return checked_filename(source, filename)


def limits_of(ContextState context not None):
    """Its time limit, CPU limit and memory limit."""
    return context.time_limit, context.cpu_limit, context.core.memory_limit


def with_frame(inner, str filename not None, str name not None, int line):
    """That traceback, beneath a script's frame."""
    return traceback_at(filename, name, line, {}, inner)
