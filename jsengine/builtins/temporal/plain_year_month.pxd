"""Temporal.PlainYearMonth: a month in a calendar."""

from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Isolate

cdef void install_plain_year_month(Isolate* vm) noexcept nogil
# As a PlainDate.
cdef TemporalObject* first_day_of(Isolate* vm, TemporalObject* month) except NULL nogil
