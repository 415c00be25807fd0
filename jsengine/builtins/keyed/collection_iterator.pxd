"""The iterators of Map and Set."""

from jsengine.heap.collections_cells_gen cimport Collection, CollectionIterator
from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.data.bulk_iteration cimport CollectionView
from jsengine.runtime.operations.iteration cimport Iteration

cdef void install_collection_iterator(Isolate* vm) noexcept nogil

cdef Value new_collection_iterator(Isolate* vm, Collection* collection, CollectionView view) noexcept nogil
# If the iteration is an untouched one over all of a collection like the empty `target`, copies that and ends it.
cdef bint copy_from_iterator(Isolate* vm, Object* target, Iteration* iteration) except -1 nogil
cdef Value step_map(Isolate* vm, Value iterator) except NULL nogil
cdef Value step_set(Isolate* vm, Value iterator) except NULL nogil
# Moves the iterator to its next entry, if it has one.
cdef bint settle_cursor(Isolate* vm, CollectionIterator* iterator) noexcept nogil
