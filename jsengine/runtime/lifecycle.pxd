"""Making, entering and freeing isolates."""

from jsengine.base.limits cimport Limits
from jsengine.objects.isolate cimport Isolate

# Reads the switches of the test modes from the environment. It has no realm yet. NULL if the system refuses.
cdef Isolate* new_isolate(size_t memory_limit, bint jit) noexcept nogil
cdef void free_isolate(Isolate* vm) noexcept nogil
# Call on each outermost entry: takes the running thread's stack bounds. Native frames are scanned for values up to
# `stack_base`, which must be above every frame that holds one.
cdef void enter_isolate(Isolate* vm, char* stack_base) noexcept nogil
# Pointers that earlier calls left there would show through new frames, and keep their data alive.
cdef void wipe_unused_stack(Limits* limits, size_t size) noexcept nogil
# False while the system is so short of memory that not even a small call is safe.
cdef bint can_enter(Isolate* vm) noexcept nogil
# After a stop for memory: whether that was the system's doing, rather than the limit's.
cdef bint take_refusal(Isolate* vm) noexcept nogil
# Gives the system back the memory that is only kept for speed.
cdef void shrink_isolate(Isolate* vm) noexcept nogil
# What `enter_isolate` does of that, for a caller that goes on to another stack.
cdef void wipe_stack_if_memory_is_short(Isolate* vm) noexcept nogil
# The most that has been charged at once. It is brought up to date here, and before each collection.
cdef size_t peak_memory(Isolate* vm) noexcept nogil

# The values of `eager_jit`: which back ends it uses.
cdef enum Eagerness:
    NOT_EAGER, EAGER_MIXED, EAGER_QUICK, EAGER_LLVM
