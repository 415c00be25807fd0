"""Reading and changing the frames of a script that has stopped, and other things that scripts cannot see."""

from jsengine.api.entry cimport ContextState
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.objects.isolate cimport Isolate


cdef class FunctionCode:
    cdef FunctionTemplate* template

cdef FunctionCode function_code(Code* code)
# None for the hole, and for any cell that is no value of the language.
cdef object exact_handle(ContextState context, Isolate* vm, Value value)
