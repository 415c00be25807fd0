"""%TypedArray% and the constructor of each element type."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Object, TypedArray, Value
from jsengine.objects.isolate cimport Isolate

cdef void install_typed_array_constructor(Isolate* vm) noexcept nogil
# TypedArrayCreateFromCtor and TypedArraySpeciesCreate. A single Number argument is the least length of the result.
cdef TypedArray* construct_typed_array(Isolate* vm, Value constructor, Value* values, size_t count) except NULL nogil
cdef TypedArray* create_typed_species(Isolate* vm, TypedArray* exemplar, Value* values, size_t count) except NULL nogil
# Sets the elements from `offset` to the first `count` of an array-like object.
cdef int set_from_array_like(
    Isolate* vm, TypedArray* target, int64_t offset, Object* source, int64_t count
) except -1 nogil
