"""Promise and its prototype."""

from jsengine.objects.isolate cimport Isolate

cdef void install_promise_constructor(Isolate* vm) noexcept nogil
