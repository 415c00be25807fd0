"""The dispatch loop."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Frame, Isolate

# Runs as run_frames does, but leaves an exception to its caller, with `vm.frame` where it was thrown.
cdef Value dispatch(Isolate* vm, Frame* entry, Value acc) except NULL nogil
