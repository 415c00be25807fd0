"""Fixed runs of values, strong and weak."""

from jsengine.heap.core_cells_gen cimport Bytes, Value, Vector, WeakVector
from jsengine.objects.isolate cimport Isolate

cdef Vector* EMPTY_VECTOR

# Filled with `filler`. The first is for a bounded capacity, the second for one that a script chooses.
cdef Vector* new_vector(Isolate* vm, size_t capacity, Value filler) noexcept nogil
cdef Vector* new_checked_vector(Isolate* vm, size_t capacity, Value filler) except NULL nogil
# Full of NULL, and never moves.
cdef Vector* new_old_vector(Isolate* vm, size_t capacity) noexcept nogil
# A longer copy of a vector, which may be NULL.
cdef Vector* grow_vector(Isolate* vm, Vector* vector, size_t capacity, Value filler) noexcept nogil
# memmove into a cell that may be old; and the same with the barrier.
cdef void move_values(Isolate* vm, void* owner, Value* destination, const Value* source, size_t count) noexcept nogil
cdef void copy_values(Isolate* vm, void* owner, Value* destination, const Value* source, size_t count) noexcept nogil
# Uninitialized.
cdef Bytes* new_bytes(Isolate* vm, size_t size) except NULL nogil
# Full of holes.
cdef WeakVector* new_weak_vector(Isolate* vm, size_t capacity) noexcept nogil
# Appends to a list, which may be NULL, dropping dead items as it grows. Returns the list to keep.
cdef WeakVector* weak_append(Isolate* vm, WeakVector* vector, void* cell) noexcept nogil
