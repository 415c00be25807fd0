"""Optimized code that travels with the image of a heap, so that each copy starts hot."""

from jsengine.heap.core_cells_gen cimport Value, WeakVector
from jsengine.objects.isolate cimport Isolate

# Drops it, so that a collection can free what only the code holds. Gives a weak list of what it was for, or NULL.
cdef WeakVector* give_up_optimized_code(Isolate* vm) noexcept nogil
# Compiles that again, and gives cells that hold the code, or undefined.
cdef Value pack_optimized_code(Isolate* vm, WeakVector* listed) except NULL nogil
# In a copy of the heap. A copy that cannot run the code, or has no room for it, does without.
cdef void unpack_optimized_code(Isolate* vm, Value packed) noexcept nogil
