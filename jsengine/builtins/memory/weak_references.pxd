"""WeakRef and FinalizationRegistry."""

from jsengine.objects.isolate cimport Isolate

cdef void install_weak_references(Isolate* vm) noexcept nogil
