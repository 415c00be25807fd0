"""Intl.DurationFormat, and the `toLocaleString` of a Temporal.Duration."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport DurationObject
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_duration_format(Isolate* vm) noexcept nogil
cdef Value duration_to_locale_string(Isolate* vm, Arguments* args, DurationObject* duration) except NULL nogil
