"""Turning a string, an object of fields or another Temporal object into the Temporal object that a method wants."""

from jsengine.builtins.temporal.fields cimport CalendarFields
from jsengine.builtins.temporal.time_zones cimport OffsetUse
from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.temporal_cells_gen cimport TemporalObject
from jsengine.objects.isolate cimport Isolate

# A constructor's argument, which can only be a name.
cdef int calendar_from_name(Isolate* vm, Value name) except -1 nogil
cdef int to_calendar(Isolate* vm, Value value) except -1 nogil
# For any kind but Duration. It may give the item itself.
cdef TemporalObject* to_temporal_object(Isolate* vm, int kind, Value item, Value options) except NULL nogil
# The result is a PlainDate, a ZonedDateTime or undefined.
cdef Value read_relative_to(Isolate* vm, Value options) except NULL nogil
# What `from` and `with` do once they have the fields.
cdef TemporalObject* object_from_fields(
    Isolate* vm, CalendarFields* fields, int kind, Value options, OffsetUse default
) except NULL nogil
