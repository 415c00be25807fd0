"""A realm's table of modules."""

from jsengine.objects.isolate cimport Isolate

cdef void install_module_registry(Isolate* vm) noexcept nogil
