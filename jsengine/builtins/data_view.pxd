"""DataView."""

from jsengine.objects.isolate cimport Isolate

cdef void install_data_view(Isolate* vm) noexcept nogil
