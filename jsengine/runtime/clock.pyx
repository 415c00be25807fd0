"""While a snapshot is made, ROOT_CLOCK holds a function that stands in for the system's clock."""

from jsengine.base.platform cimport likely
from jsengine.base.system cimport epoch_milliseconds
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.value cimport UNDEFINED, as_double
from jsengine.objects.intrinsics_gen cimport ROOT_CLOCK
from jsengine.objects.isolate cimport Isolate, get_root
from jsengine.runtime.operations.calls cimport call_function


cdef double read_clock(Isolate* vm) except -1 nogil:
    cdef Value clock = get_root(vm, ROOT_CLOCK)
    if likely(clock == NULL):
        return <double>epoch_milliseconds()
    return as_double(call_function(vm, clock, UNDEFINED, NULL, 0))
