"""DisposableStack and AsyncDisposableStack."""

from jsengine.objects.isolate cimport Isolate

cdef void install_disposable_stack(Isolate* vm) noexcept nogil
