"""Copies shapes, functions and feedback into the plain data of inspector/model.py."""

from libc.stdint cimport uint32_t

from jsengine.api.entry cimport ContextState
from jsengine.heap.core_cells_gen cimport Code, Key, Object, Shape, Value
from jsengine.objects.isolate cimport Isolate


cdef class HeapReader:
    cdef Isolate* vm
    # The context whose source maps are applied, or None.
    cdef ContextState mapping_context
    # What has been copied, by address.
    cdef dict sources
    cdef dict functions
    cdef dict shapes
    # For loads and for stores, the addresses of the shapes in the megamorphic cache, by that of the key.
    cdef dict megamorphic
    # The Place that first gave an object each shape, by its id, among the functions whose sites were read.
    cdef dict origins

    cdef object original_place(self, object origin)
    cdef object place(self, Code* code, uint32_t position)
    cdef object place_at(self, Code* code, uint32_t offset)
    cdef object function(self, Code* code)
    cdef object shape(self, Shape* shape)
    cdef list megamorphic_shapes(self, Key key, bint is_store)
    cdef object site(self, Code* code, uint32_t offset, bint only_unstable)
    cdef list sites(self, Code* code, bint only_unstable)

# It must not be used after anything that can collect garbage.
cdef HeapReader new_heap_reader(Isolate* vm)
cdef object describe_shape(Isolate* vm, Shape* shape, uint32_t most_properties)
cdef str key_name(Isolate* vm, Key key)
cdef str callable_name(Isolate* vm, Value callee)
cdef str constructor_name(Isolate* vm, Object* prototype)
# The addresses of all cells of a kind, as find_cells gives them.
cdef list cell_addresses(Isolate* vm, int kind)
