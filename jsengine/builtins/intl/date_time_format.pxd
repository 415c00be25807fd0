"""Intl.DateTimeFormat, and the `toLocale…String` methods of dates and times."""

from jsengine.builtins.intl.date_patterns cimport DateRequest
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Arguments, Isolate

cdef void install_date_time_format(Isolate* vm) noexcept nogil
# The time must not be NaN.
cdef Value date_to_locale_string(Isolate* vm, Arguments* args, double time, DateRequest request) except NULL nogil
cdef Value temporal_to_locale_string(Isolate* vm, Arguments* args, TemporalObject* source) except NULL nogil
