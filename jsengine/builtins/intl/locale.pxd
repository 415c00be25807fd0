"""Intl.Locale."""

from jsengine.objects.isolate cimport Isolate

cdef void install_locale(Isolate* vm) noexcept nogil
