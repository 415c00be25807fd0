"""The global function `eval`."""

from jsengine.objects.isolate cimport Isolate

cdef void install_global_eval(Isolate* vm) noexcept nogil
