"""The global declarations of cells. tables/helpers.py says what each helper does."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef Value helper_open_cell(Isolate* vm, Value lexicals, Value variables) except NULL nogil
cdef Value helper_define_cell_lexical(Isolate* vm, Value value, Value name, Value constant) except NULL nogil
cdef Value helper_read_cell_import(
    Isolate* vm, Value namespace, Value name, Value specifier, Value optional
) except NULL nogil
# After a cell has failed: frees the names whose declarations it never reached.
cdef int drop_uninitialized_lexicals(Isolate* vm) except -1 nogil
