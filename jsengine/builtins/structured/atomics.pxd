"""The Atomics object."""

from jsengine.objects.isolate cimport Isolate

cdef void install_atomics(Isolate* vm) noexcept nogil
