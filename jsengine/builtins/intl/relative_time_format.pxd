"""Intl.RelativeTimeFormat."""

from jsengine.objects.isolate cimport Isolate

cdef void install_relative_time_format(Isolate* vm) noexcept nogil
