"""The Intl object."""

from jsengine.objects.isolate cimport Isolate

cdef void install_intl_object(Isolate* vm) noexcept nogil
