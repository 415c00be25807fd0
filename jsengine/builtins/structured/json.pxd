"""The JSON object."""

from jsengine.objects.isolate cimport Isolate

cdef void install_json(Isolate* vm) noexcept nogil
