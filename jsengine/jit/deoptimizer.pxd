"""The one way from compiled code back into the interpreter."""

from libc.stdint cimport uint64_t

from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Value
from jsengine.jit.exit_format cimport UnitArea
from jsengine.objects.isolate cimport Frame


cdef extern from *:
    Frame* FRAME_UNCHANGED "((void *)1)"

# An ExitHandler of backend/low/ir.pxd. For a function's code this gives the function's result; for a loop's, what
# hooks.loop_is_hot is to give.
cdef Value deoptimize(CompiledUnit* unit, uint64_t number, UnitArea* area, uint64_t* passed) except NULL nogil
