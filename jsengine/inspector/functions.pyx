# jsengine: python
"""What an isolate has made of a function."""

from libc.stdlib cimport free

from jsengine.api.entry cimport ContextState, Operation, perform
from jsengine.api.handles cimport Handle, JSFunction
from jsengine.heap.core_cells_gen cimport Function, KIND_FUNCTION, Value
from jsengine.heap.value cimport has_kind
from jsengine.interpreter.frames cimport prepare_code
from jsengine.jit.policy cimport request_for_listing
from jsengine.jit.tiering cimport optimize_now, tier_name
from jsengine.objects.isolate cimport Isolate, handle_value

from jsengine.inspector.disassembler import disassemble_template


cdef Function* script_function(Isolate* vm, object handle) except NULL:
    cdef Value value = handle_value(vm, (<Handle>handle).handle)
    if not has_kind(value, KIND_FUNCTION):
        raise TypeError("Only a function written in JavaScript has bytecode and a tier")
    return <Function*>value


cdef object on_function(object function, Operation operation):
    if not isinstance(function, JSFunction):
        raise TypeError(f"Expected a JSFunction, not {type(function).__name__}")
    return perform((<Handle>function).context, operation, function, NULL, NULL)


cdef object list_bytecode(ContextState context, Isolate* vm, object function, void* unused):
    return disassemble_template(<size_t>script_function(vm, function).code.template)


cdef object read_tier(ContextState context, Isolate* vm, object function, void* unused):
    return tier_name(script_function(vm, function)).decode()


cdef object compile_now(ContextState context, Isolate* vm, object function, void* unused):
    return optimize_now(vm, script_function(vm, function))


cdef object copy_request(ContextState context, Isolate* vm, object function, void* unused):
    cdef Function* target = script_function(vm, function)
    cdef size_t size
    prepare_code(vm, target.code)
    cdef char* request = request_for_listing(vm, target, &size)
    try:
        return request[:size]
    finally:
        free(request)


def optimizer_request(function):
    """What the optimizer would be given to compile it."""
    return on_function(function, copy_request)


def bytecode(function):
    """A listing of the function's bytecode."""
    return on_function(function, list_bytecode)


def tier(function):
    """What runs the function: "lazy" until its first call, then "interpreted" or "optimized"."""
    return on_function(function, read_tier)


def optimize(function):
    """Compiles the function with its feedback so far, and waits. False if it cannot be, as with `jit=False`."""
    return on_function(function, compile_now)
