"""The global Temporal, and Temporal.Now."""

from jsengine.objects.isolate cimport Isolate

cdef void install_temporal_namespace(Isolate* vm) noexcept nogil
