"""Generators."""

from jsengine.objects.isolate cimport Isolate

cdef void install_generator(Isolate* vm) noexcept nogil
