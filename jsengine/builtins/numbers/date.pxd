"""Date objects."""

from jsengine.heap.numbers_cells_gen cimport DateObject
from jsengine.objects.isolate cimport Isolate

cdef void install_date(Isolate* vm) noexcept nogil
# Clips the time.
cdef DateObject* new_date(Isolate* vm, double time) noexcept nogil
