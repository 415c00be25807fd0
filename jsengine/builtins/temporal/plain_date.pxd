"""Temporal.PlainDate: a day in a calendar."""

from jsengine.objects.isolate cimport Isolate

cdef void install_plain_date(Isolate* vm) noexcept nogil
