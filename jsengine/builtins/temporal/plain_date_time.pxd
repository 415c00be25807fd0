"""Temporal.PlainDateTime: a day and what a clock shows, in no particular place."""

from jsengine.builtins.temporal.duration_records cimport InternalDuration
from jsengine.builtins.temporal.units cimport WallTime
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_plain_date_time(Isolate* vm) noexcept nogil
cdef int add_to_wall_time(
    Isolate* vm, TemporalObject* start, InternalDuration duration, bint rejects, WallTime* wall
) except -1 nogil
# `withPlainTime`, and PlainDate's `toPlainDateTime`.
cdef Value at_plain_time(Isolate* vm, Arguments* args) except NULL nogil
