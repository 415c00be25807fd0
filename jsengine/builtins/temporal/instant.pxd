"""Temporal.Instant: an exact time."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_instant(Isolate* vm) noexcept nogil
# A method of Date.prototype.
cdef Value date_to_temporal_instant(Isolate* vm, Arguments* args) except NULL nogil
