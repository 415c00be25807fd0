"""Operations on runs of raw typed-array elements. They run no script, but poll for the work they did."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

cdef enum SearchKind:
    SEARCH_INCLUDES
    SEARCH_FIRST_INDEX
    SEARCH_LAST_INDEX

# The ranges may overlap.
cdef int move_bytes(Isolate* vm, void* target, const void* source, size_t size) except -1 nogil
# Likewise, converting between two types. Throws if only one of them holds BigInts.
cdef int copy_elements(
    Isolate* vm, int target_type, void* target, int source_type, const void* source, size_t count
) except -1 nogil
# `value` comes from to_element_value.
cdef int fill_elements(Isolate* vm, int element_type, void* data, size_t count, Value value) except -1 nogil
cdef int reverse_elements(Isolate* vm, int element_type, void* data, size_t count) except -1 nogil
# The index of any value, or `count` if no element is that.
cdef int64_t search_elements(
    Isolate* vm, int element_type, const void* data, size_t count, Value value, SearchKind kind
) except -1 nogil
# In numeric order: -0 before 0, and NaN last.
cdef int sort_elements(Isolate* vm, int element_type, void* data, size_t count) except -1 nogil
