"""The WebAssembly global."""

from jsengine.objects.isolate cimport Isolate

cdef void install_namespace(Isolate* vm) noexcept nogil
