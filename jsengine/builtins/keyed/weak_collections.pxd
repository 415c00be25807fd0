"""WeakMap and WeakSet."""

from jsengine.objects.isolate cimport Isolate

cdef void install_weak_collections(Isolate* vm) noexcept nogil
