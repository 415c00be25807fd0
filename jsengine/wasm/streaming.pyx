"""https://webassembly.github.io/spec/web-api/#streaming-modules

The host's script for Response leaves the realm a function that checks a response and promises its bytes. Until then,
nothing can be a Response. Compiling starts once all the bytes are there.
"""

from jsengine.builtins.define cimport define_value
from jsengine.heap.core_cells_gen cimport NativeFunction, Object, Value
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.atoms cimport ascii_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument
from jsengine.objects.names_gen cimport PRIVATE_wasmResponseReader
from jsengine.objects.object cimport get_private
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.execution.promise cimport (
    new_anonymous_function, new_promise, promise_then, run_async_builtin, to_promise,
)
from jsengine.runtime.operations.calls cimport call1, call3


cdef Value read_response(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value reader = get_private(vm.realm.global_object, PRIVATE_wasmResponseReader)
    if reader == NULL:
        return throw_type_error(vm, "The source must be a Response or a promise of one, not %v", argument(args, 0))
    return call1(vm, reader, UNDEFINED, argument(args, 0))


cdef Value use_bytes(Isolate* vm, Arguments* args) except NULL nogil:
    """Its captures are the function for bytes, and the two arguments after the source."""
    cdef Value* captures = (<NativeFunction*>args.callee).captures
    return call3(vm, captures[0], UNDEFINED, argument(args, 0), captures[1], captures[2])


cdef int start_streaming(Isolate* vm, Arguments* args, Promise* outcome) except -1 nogil:
    cdef NativeFunction* use = new_anonymous_function(vm, use_bytes, 1, 3)
    use.captures[0] = (<NativeFunction*>args.callee).captures[0]
    use.captures[1], use.captures[2] = argument(args, 1), argument(args, 2)
    cdef Value read = <Value>new_anonymous_function(vm, read_response, 1, 0)
    cdef Promise* content = new_promise(vm)
    promise_then(vm, content, <Value>use, UNDEFINED, <Value>outcome)
    promise_then(vm, to_promise(vm, argument(args, 0)), read, UNDEFINED, <Value>content)
    return 0


cdef Value stream(Isolate* vm, Arguments* args) except NULL nogil:
    return run_async_builtin(vm, args, start_streaming)


cdef void define_streaming(Isolate* vm, Object* holder, const char* name, Entry for_bytes) noexcept nogil:
    cdef Value inner = <Value>new_anonymous_function(vm, for_bytes, 1, 0)
    cdef NativeFunction* function = new_native_function(vm, stream, ascii_key(vm, name), 1, 1)
    function.captures[0] = inner
    define_value(vm, holder, name, function, DEFAULT_ATTRIBUTES)
