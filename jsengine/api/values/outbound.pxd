"""JavaScript values into Python."""

from jsengine.api.entry cimport ContextState
from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport Key, String, Value
from jsengine.heap.value cimport as_int, is_int
from jsengine.objects.isolate cimport Isolate


cdef inline object python_value(ContextState context, Isolate* vm, Value value):
    """Objects become handles."""
    if is_int(value):
        return as_int(value)
    return python_non_integer(context, vm, value)


cdef object python_non_integer(ContextState context, Isolate* vm, Value value)
# As `to_python` copies. Raises a TypeError that begins with `place`, and `number` unless that is 0.
cdef object python_copy(ContextState context, Isolate* vm, Value value, str place, size_t number)
# A copy to build other objects from. Nothing is shared within it, so the work of reading it is in proportion to its
# size, and properties that are undefined are left out.
cdef object python_tree(ContextState context, Isolate* vm, Value value, str place)
cdef str python_text(Text text)
cdef str python_string(Isolate* vm, String* string)
# Of a key that is no symbol.
cdef str python_key(Isolate* vm, Key key)
