"""Taking many values at once from the iterators that are spread most: those of collections and strings."""

from jsengine.heap.core_cells_gen cimport Array, Value
from jsengine.objects.isolate cimport Isolate

# What an iterator of a Map or Set gives.
cdef enum CollectionView:
    COLLECTION_KEYS  # which are also a Set's values
    COLLECTION_VALUES
    COLLECTION_ENTRIES

# Advances an iterator whose builtin step has just given a value, over as many more as it can without that step.
cdef int append_in_bulk(Isolate* vm, Array* array, Value iterator) except -1 nogil
