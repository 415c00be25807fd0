"""The Boolean constructor and Boolean.prototype."""

from jsengine.objects.isolate cimport Isolate

cdef void install_boolean(Isolate* vm) noexcept nogil
