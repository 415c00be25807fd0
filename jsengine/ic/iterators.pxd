"""What IteratorStep learns about a real iterator.

Its sites hold the `next` method, and the function of a generator. Its third byte of hints has a bit for each mode of an
array iterator or view of a collection's, and above those the source of an array iterator.
"""

from libc.stdint cimport uint8_t

from jsengine.heap.builtins_cells_gen cimport ArrayIterator, KIND_ARRAY_ITERATOR
from jsengine.heap.collections_cells_gen cimport CollectionIterator, KIND_MAP_ITERATOR, KIND_SET_ITERATOR
from jsengine.heap.core_cells_gen cimport KIND_ARRAY, KIND_TYPED_ARRAY, Object, TypedArray

cdef enum:
    EVERY_MODE = 7
    SOURCE_SHIFT = 3

cdef enum IteratedSource:
    SOURCE_UNKNOWN
    SOURCE_ARRAY
    SOURCE_TYPED_ARRAY  # plus its element type
    SOURCE_ANY = 31


cdef inline int source_of(Object* source) noexcept nogil:
    if source.kind == KIND_TYPED_ARRAY:
        return SOURCE_TYPED_ARRAY + (<TypedArray*>source).element_type
    return SOURCE_ARRAY if source.kind == KIND_ARRAY else SOURCE_ANY


cdef inline void profile_iterator(uint8_t* hint, Object* iterator) noexcept nogil:
    cdef int source
    if iterator.kind == KIND_MAP_ITERATOR or iterator.kind == KIND_SET_ITERATOR:
        hint[0] |= 1 << (<CollectionIterator*>iterator).view
    elif iterator.kind == KIND_ARRAY_ITERATOR and (<ArrayIterator*>iterator).source != NULL:
        source = source_of((<ArrayIterator*>iterator).source)
        source = source if hint[0] >> SOURCE_SHIFT in (SOURCE_UNKNOWN, source) else <int>SOURCE_ANY
        hint[0] |= source << SOURCE_SHIFT | 1 << (<ArrayIterator*>iterator).mode
