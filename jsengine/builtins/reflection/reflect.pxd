"""The Reflect namespace."""

from jsengine.objects.isolate cimport Isolate

cdef void install_reflect(Isolate* vm) noexcept nogil
