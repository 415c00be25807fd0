"""What Map, Set, WeakMap and WeakSet share. Each shared method has the kind of its receiver as its `variant`."""

from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport Key, Object, Value
from jsengine.objects.isolate cimport Arguments, Entry, Isolate

# True for the builtin with that entry, from any realm.
cdef bint is_native_function(Value value, Entry entry) noexcept nogil
# Adds an iterable's values, or with NAME_set its entries, through the method called `name`. If that is the `builtin`
# entry, it is called directly.
cdef int fill_collection(Isolate* vm, Object* collection, Value iterable, Key name, Entry builtin) except -1 nogil
cdef Value construct_collection(Isolate* vm, Arguments* args, int kind, Entry builtin_adder) except NULL nogil
# clear, delete, forEach, has, size and the iterator methods.
cdef void define_collection_methods(Isolate* vm, Object* prototype, int kind) noexcept nogil
cdef Value collection_prototype_delete(Isolate* vm, Arguments* args) except NULL nogil
cdef Value collection_size_getter(Isolate* vm, Arguments* args) except NULL nogil
cdef Value collection_prototype_has(Isolate* vm, Arguments* args) except NULL nogil
cdef Value collection_entries(Isolate* vm, Arguments* args) except NULL nogil
cdef Value collection_keys(Isolate* vm, Arguments* args) except NULL nogil
cdef Value collection_values(Isolate* vm, Arguments* args) except NULL nogil
# GroupBy, of a groupBy call's arguments: fills the Map `groups` with arrays. With `by_property` its keys are Keys.
cdef Collection* group_values(Isolate* vm, Arguments* args, Collection* groups, bint by_property) except NULL nogil
