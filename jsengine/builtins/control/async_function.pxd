"""AsyncFunction, and what the three constructors of coroutine functions share."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Isolate

cdef void install_async_function(Isolate* vm) noexcept nogil
# Stores a subclass of Function and its prototype as those intrinsics. `flags` are the FunctionFlags of its functions.
# `instances` is the prototype of the generators that they make, or NULL.
cdef void define_function_class(
    Isolate* vm, int constructor_number, int prototype_number, const char* name, int flags, Object* instances
) noexcept nogil
