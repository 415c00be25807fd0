"""Making, entering and freeing isolates."""

from jsengine.base.limits cimport Limits
from jsengine.objects.isolate cimport Isolate

# Reads the switches of the test modes from the environment. It has no realm yet.
cdef Isolate* new_isolate(size_t memory_limit, bint jit) noexcept nogil
cdef void free_isolate(Isolate* vm) noexcept nogil
# Call on each outermost entry: takes the running thread's stack bounds. Native frames are scanned for values up to
# `stack_base`, which must be above every frame that holds one.
cdef void enter_isolate(Isolate* vm, char* stack_base) noexcept nogil
# Pointers that earlier calls left there would show through new frames, and keep their data alive.
cdef void wipe_unused_stack(Limits* limits, size_t size) noexcept nogil
