"""Calling one function many times, with the checks that cannot change made once."""

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport Callable, Code, Function, KIND_FUNCTION, Value
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, check_recursion, poll_isolate
from jsengine.objects.object cimport is_callable
from jsengine.runtime.operations.calls cimport enter_callee, require_callable

# A local. Set `values`, then call run_callback.
cdef struct Callback:
    Arguments args
    Code* code  # if the callee is a script function of the current realm, or else NULL
    Value[4] values


cdef inline int prepare_callback(
    Isolate* vm, Callback* callback, Value callee, Value this, size_t count
) except -1 nogil:
    if unlikely(not is_callable(callee)):
        require_callable(vm, callee)
    callback.args = Arguments(<Callable*>callee, this, UNDEFINED, &callback.values[0], count)
    callback.code = NULL
    if has_kind(callee, KIND_FUNCTION) and (<Function*>callee).realm == vm.realm:
        callback.code = (<Function*>callee).code
    return check_recursion(vm)


cdef inline Value run_callback(Isolate* vm, Callback* callback) except NULL nogil:
    if unlikely(callback.code == NULL):
        return enter_callee(vm, &callback.args)
    poll_isolate(vm, 1)
    return (<Entry>callback.code.entry)(vm, &callback.args)
