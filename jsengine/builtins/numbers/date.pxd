"""Date objects."""

from libc.stdint cimport int64_t

from jsengine.heap.numbers_cells_gen cimport DateObject
from jsengine.objects.isolate cimport Isolate

cdef void install_date(Isolate* vm) noexcept nogil
# Clips the time.
cdef DateObject* new_date(Isolate* vm, double time) noexcept nogil
# A time that is not NaN, moved by the local zone's offset.
cdef int64_t local_time(Isolate* vm, double time) noexcept nogil
