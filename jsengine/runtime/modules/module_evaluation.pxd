"""Running the bodies of a linked graph of modules."""

from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.objects.isolate cimport Isolate

cdef Promise* evaluate_module(Isolate* vm, Module* module) except NULL nogil
