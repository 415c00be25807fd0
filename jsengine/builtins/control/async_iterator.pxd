"""The prototype of async iterators, and sync iterators that stand in for them."""

from jsengine.objects.isolate cimport Isolate

cdef void install_async_iterator(Isolate* vm) noexcept nogil
