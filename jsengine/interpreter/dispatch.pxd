"""The dispatch loop."""

from libc.stdint cimport uint16_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Frame, Isolate

# Runs as run_frames does, but leaves an exception to its caller, with `vm.frame` where it was thrown.
# With no `entry`, it only puts its tables in `hooks`.
cdef Value dispatch(Isolate* vm, Frame* entry, Value acc) except NULL nogil
# Polls, and reports the heat of a loop that is about to go back to `header`. Returns as `hooks.loop_is_hot` does.
cdef Value interrupt_in_loop(Isolate* vm, Frame* frame, uint16_t* header) except NULL nogil
