"""The one way from compiled code back into the interpreter."""

from libc.stdint cimport uint64_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Frame


cdef extern from *:
    Frame* FRAME_UNCHANGED "((void *)1)"

# `base` is what the code was entered with, and `caller` the frame that was innermost then, or FRAME_UNCHANGED.
# For a function's code this gives the function's result; for a loop's, what hooks.loop_is_hot is to give.
cdef Value deoptimize(uint64_t unit_and_exit, void* base, Frame* caller, ...) except NULL nogil
