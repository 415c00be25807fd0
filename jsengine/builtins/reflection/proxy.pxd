"""The Proxy constructor."""

from jsengine.objects.isolate cimport Isolate

cdef void install_proxy(Isolate* vm) noexcept nogil
