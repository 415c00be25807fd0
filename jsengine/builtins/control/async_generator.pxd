"""Async generators."""

from jsengine.objects.isolate cimport Isolate

cdef void install_async_generator(Isolate* vm) noexcept nogil
