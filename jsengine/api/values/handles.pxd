"""The Python objects that stand for JavaScript objects."""

from libc.stdint cimport uint32_t

from jsengine.api.cpython cimport PyObject
from jsengine.api.entry cimport ContextState
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Isolate


cdef class Handle:
    cdef ContextState context
    cdef uint32_t handle
    cdef uint32_t identity


cdef class JSSymbol(Handle):
    pass


cdef class JSObject(Handle):
    pass


cdef class JSArray(JSObject):
    pass


cdef class JSFunction(JSObject):
    cdef void* vectorcall
    # What it was read from, and so its `this`.
    cdef Handle receiver


cdef class JSPromise(JSObject):
    # The calls.Call that returned it, if that left work under way.
    cdef object call


cdef class JSBuffer(JSObject):
    pass

cdef struct PythonArguments:
    PyObject** items
    size_t count

# For any value or cell. It crosses back as exactly that.
cdef Handle opaque_handle(ContextState context, Isolate* vm, Value value)
cdef Handle symbol_handle(ContextState context, Isolate* vm, Value symbol)
cdef Handle object_handle(ContextState context, Isolate* vm, Object* target)
# Constructs if `this` is NULL.
cdef Value call_with_arguments(
    ContextState context, Isolate* vm, Value callee, Value this, PythonArguments* arguments
) except NULL
