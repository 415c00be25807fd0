"""The global functions on numbers."""

from jsengine.objects.isolate cimport Isolate

cdef void install_number_functions(Isolate* vm) noexcept nogil
