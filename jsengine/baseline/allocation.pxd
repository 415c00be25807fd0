"""Translates the instructions that make objects, arrays, scopes and closures."""

from libc.stdint cimport uint32_t

from jsengine.baseline.assembly cimport Assembly
from jsengine.heap.core_cells_gen cimport Function

cdef int translate_object_literal(Assembly* assembly) except -1 nogil
cdef int translate_array_literal(Assembly* assembly) except -1 nogil
cdef int translate_new_scope(Assembly* assembly) except -1 nogil
cdef int translate_closure(Assembly* assembly) except -1 nogil
# Leaves `this` in the accumulator, for a Construct of the function in `left`. That is `constructor`, if given.
cdef int put_new_instance(Assembly* assembly, Function* constructor, uint32_t new_target) except -1 nogil
