"""Temporal.Duration: a length of time, in ten units."""

from jsengine.objects.isolate cimport Isolate

cdef void install_duration(Isolate* vm) noexcept nogil
