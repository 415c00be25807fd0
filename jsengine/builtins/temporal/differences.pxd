"""The time from an origin to an exact time, in calendar units and rounded.

An origin without a zone is taken to be in UTC, and then so is the end.
"""

from jsengine.builtins.temporal.duration_records cimport InternalDuration
from jsengine.builtins.temporal.units cimport HOUR_UNIT, Nanoseconds, TemporalRounding, TemporalUnit
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Isolate


cdef inline TemporalUnit largest_fixed_unit(TemporalObject* origin, TemporalUnit largest) noexcept nogil:
    """Up to which the time of a difference is spread: in a zone, 24 hours need not be a day."""
    return max(largest, <int>HOUR_UNIT) if origin.zone != NULL else largest


cdef int rounded_difference(
    Isolate* vm, TemporalObject* origin, Nanoseconds end, TemporalRounding* rounding, InternalDuration* result
) except -1 nogil
cdef Value total_difference(Isolate* vm, TemporalObject* origin, Nanoseconds end, TemporalUnit unit) except NULL nogil
