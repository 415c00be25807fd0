"""Operations on objects: https://tc39.es/ecma262/#sec-operations-on-objects

Loads and stores go through the megamorphic caches, so they cost a few nanoseconds.
"""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Array, Key, Object, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.lookup cimport CacheEntry
from jsengine.runtime.behaviours.internal_methods cimport Descriptor

cdef Value get_property(Isolate* vm, Object* target, Key key) except NULL nogil
# GetV; throws for a nullish base.
cdef Value get_value_property(Isolate* vm, Value base, Key key) except NULL nogil
cdef bint inherits_no_elements(Isolate* vm, Object* source) noexcept nogil
cdef Value get_index(Isolate* vm, Object* target, int64_t index) except NULL nogil
cdef bint has_index(Isolate* vm, Object* target, int64_t index) except -1 nogil
cdef bint has_own_property(Isolate* vm, Object* target, Key key) except -1 nogil
# GetMethod: a function or undefined.
cdef Value get_method(Isolate* vm, Value base, Key key) except NULL nogil
# These throw if they are refused.
cdef int set_property(Isolate* vm, Object* target, Key key, Value value) except -1 nogil
cdef int set_index(Isolate* vm, Object* target, int64_t index, Value value) except -1 nogil
cdef int create_data_property(Isolate* vm, Object* target, Key key, Value value) except -1 nogil
cdef int define_property_or_throw(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil
cdef int delete_property_or_throw(Isolate* vm, Object* target, Key key) except -1 nogil
# An assignment in a script.
cdef int put_value(Isolate* vm, Value base, Key key, Value value, bint strict) except -1 nogil
cdef int throw_refused_store(Isolate* vm, Value base, Key key) except -1 nogil
cdef int64_t length_of_array_like(Isolate* vm, Object* target) except -1 nogil
# IsArray, which sees through proxies.
cdef bint is_array(Isolate* vm, Value value) except -1 nogil
# A list without holes, perhaps the array itself: read it before any script runs, and do not change it.
cdef Array* list_from_array_like(Isolate* vm, Value source) except NULL nogil
cdef Value species_constructor(Isolate* vm, Object* target, Object* default) except NULL nogil
# CopyDataProperties; `excluded` holds Keys.
cdef int copy_data_properties(Isolate* vm, Object* target, Value source, Value* excluded, size_t count) except -1 nogil
# Apply a valid cache entry to a receiver of its shape.
cdef Value load_by_entry(Isolate* vm, CacheEntry* entry, Value holder, Value receiver) except NULL nogil
cdef int store_by_entry(Isolate* vm, CacheEntry* entry, Object* target, Value value) except -1 nogil
