"""Python values into JavaScript."""

from jsengine.api.cpython cimport PyObject
from jsengine.api.entry cimport ContextState
from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport Key, String, Value
from jsengine.objects.isolate cimport Isolate

# Raises a TypeError that begins with `place`, and `number` unless that is 0, if the value cannot cross.
cdef Value js_value(ContextState context, Isolate* vm, object value, str place, size_t number) except NULL
# The arguments of one call, among which sharing is kept. `values` has room for `count`, on the stack or in a cell.
cdef int js_arguments(
    ContextState context, Isolate* vm, PyObject** arguments, size_t count, Value* values, void* owner
) except -1
cdef String* js_string(Isolate* vm, object text) except NULL
# Borrowed from the Python string, where that has no astral characters.
cdef Text js_text(Isolate* vm, object text) except *
cdef Key js_key(ContextState context, Isolate* vm, object key) except NULL
