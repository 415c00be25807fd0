"""https://webidl.spec.whatwg.org/#js-promise-manipulation"""

from jsengine.builtins.define cimport define_method
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.promises_cells_gen cimport KIND_PROMISE, Promise
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.names_gen cimport PRIVATE_wasmResponseReader
from jsengine.objects.object cimport set_private
from jsengine.runtime.execution.promise cimport promise_then, to_promise
from jsengine.runtime.operations.calls cimport require_callable


cdef Value when_settled(Isolate* vm, Arguments* args) except NULL nogil:
    """(value, onFulfilled, onRejected): as `await` would go on. It makes no promise, so a handler must not throw."""
    cdef Value on_fulfilled = <Value>require_callable(vm, argument(args, 1))
    cdef Value on_rejected = <Value>require_callable(vm, argument(args, 2))
    cdef Value value = args.values[0]
    cdef Promise* promise = <Promise*>value if has_kind(value, KIND_PROMISE) else to_promise(vm, value)
    promise_then(vm, promise, on_fulfilled, on_rejected, NULL)
    return UNDEFINED


cdef Value mark_handled(Isolate* vm, Arguments* args) except NULL nogil:
    if has_kind(argument(args, 0), KIND_PROMISE):
        (<Promise*>args.values[0]).handled = True
    return argument(args, 0)


cdef Value set_wasm_response_reader(Isolate* vm, Arguments* args) except NULL nogil:
    """See wasm/streaming.pyx."""
    set_private(vm, vm.realm.global_object, PRIVATE_wasmResponseReader, <Value>require_callable(vm, argument(args, 0)))
    return UNDEFINED


cdef void define_promise_functions(Isolate* vm, Object* holder) noexcept nogil:
    define_method(vm, holder, "whenSettled", when_settled, 3)
    define_method(vm, holder, "markHandled", mark_handled, 1)
    define_method(vm, holder, "setWasmResponseReader", set_wasm_response_reader, 1)
