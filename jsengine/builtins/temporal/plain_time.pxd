"""Temporal.PlainTime: what a clock shows."""

from jsengine.builtins.temporal.units cimport TemporalRounding, WallTime
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Isolate

cdef void install_plain_time(Isolate* vm) noexcept nogil
cdef WallTime round_wall_time(TemporalObject* source, TemporalRounding* rounding) noexcept nogil
