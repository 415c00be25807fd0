"""Intl.DisplayNames."""

from jsengine.objects.isolate cimport Isolate

cdef void install_display_names(Isolate* vm) noexcept nogil
