"""Running scripts."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef Value evaluate_text(Isolate* vm, object source, object filename) except NULL
