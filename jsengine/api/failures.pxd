"""Exceptions from JavaScript to Python and back. One that returns to its own language is the same object again."""

from libc.stdint cimport uint32_t

from jsengine.api.entry cimport ContextState
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.objects.isolate cimport Isolate
from jsengine.syntax.source cimport Source

# The Python exception for a value that a script threw.
cdef object exception_for(ContextState context, Isolate* vm, Value thrown)
# The value that a script catches for a Python exception that is no stop.
cdef Value error_for(ContextState context, Isolate* vm, object error) except NULL
# What scripts may see of its message.
cdef str message_for_scripts(ContextState context, object error)
# Leaves it pending in the isolate.
cdef void throw_python_exception(ContextState context, Isolate* vm, object error) noexcept
cdef int report_rejection(ContextState context, Isolate* vm, Promise* promise) except -1
cdef object traceback_at(str filename, str name, int line, dict notes, object inner)
# The source_maps.Origin of a line and column that count from 1, or None.
cdef object find_origin(ContextState context, Source* source, uint32_t line, uint32_t column)
