"""BigInt and its prototype."""

from jsengine.objects.isolate cimport Isolate

cdef void install_bigint(Isolate* vm) noexcept nogil
