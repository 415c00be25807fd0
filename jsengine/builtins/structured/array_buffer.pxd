"""ArrayBuffer and SharedArrayBuffer."""

from jsengine.objects.isolate cimport Isolate

cdef void install_array_buffer(Isolate* vm) noexcept nogil
