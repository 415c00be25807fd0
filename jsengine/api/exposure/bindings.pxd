"""Python's functions, classes, instances and iterators as scripts see them. Each has one wrapper in a context."""

from jsengine.api.entry cimport ContextState
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Isolate

# `name` may be None.
cdef Value wrap_function(ContextState context, Isolate* vm, object function, object name) except NULL
# Undefined unless it is an instance of an exposed class.
cdef Value wrap_instance(ContextState context, Isolate* vm, object instance) except NULL
cdef Value wrap_iterator(ContextState context, Isolate* vm, object iterator) except NULL
cdef Value expose_class(ContextState context, Isolate* vm, object cls, str name) except NULL
# Raises unless the class has been exposed.
cdef Value exposed_constructor(ContextState context, Isolate* vm, object cls) except NULL
# The Python object that this one stands for, or None.
cdef object python_original(ContextState context, Object* wrapper)
