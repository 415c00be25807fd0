"""The shapes that a realm's arguments objects start with."""

from jsengine.objects.isolate cimport Isolate

cdef void install_arguments_shapes(Isolate* vm) noexcept nogil
