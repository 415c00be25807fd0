"""The global functions that encode and decode with percent signs."""

from jsengine.objects.isolate cimport Isolate

cdef void install_uri(Isolate* vm) noexcept nogil
