"""The internal methods of objects: https://tc39.es/ecma262/#sec-object-internal-methods-and-internal-slots

Arrays, functions and the global object count as ordinary here. Any other exotic kind registers its methods.
"""

from jsengine.heap.core_cells_gen cimport Array, Key, Object, Value
from jsengine.objects.isolate cimport Isolate

# An absent `value`, `getter` or `setter` is NULL. `present` says which of the three attributes are given.
cdef struct Descriptor:
    Value value
    Value getter
    Value setter
    int attributes
    int present

# A method that is NULL is the ordinary one, which calls the kind's other methods as the specification does.
cdef struct ExoticMethods:
    # Whether a key needs the six methods below it, without side effects. NULL: all do. Private keys never do.
    bint (*claims)(Key key) noexcept nogil
    bint (*get_own_property)(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil
    bint (*define_own_property)(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil
    bint (*has_property)(Isolate* vm, Object* target, Key key) except -1 nogil
    Value (*get)(Isolate* vm, Object* target, Key key, Value receiver) except NULL nogil
    bint (*set)(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil
    bint (*delete)(Isolate* vm, Object* target, Key key) except -1 nogil
    Array* (*own_keys)(Isolate* vm, Object* target) except NULL nogil
    Value (*get_prototype_of)(Isolate* vm, Object* target) except NULL nogil
    bint (*set_prototype_of)(Isolate* vm, Object* target, Value prototype) except -1 nogil
    bint (*is_extensible)(Isolate* vm, Object* target) except -1 nogil
    bint (*prevent_extensions)(Isolate* vm, Object* target) except -1 nogil

# Returns the kind's methods, all NULL, for a top-level statement of its module to fill in.
cdef ExoticMethods* register_exotic(int kind) noexcept nogil
# The methods that handle this key, or NULL.
cdef ExoticMethods* exotic_for(Object* target, Key key) noexcept nogil

cdef Descriptor data_descriptor(Value value, int attributes) noexcept nogil
cdef bint is_accessor_descriptor(const Descriptor* descriptor) noexcept nogil
cdef bint is_data_descriptor(const Descriptor* descriptor) noexcept nogil
# `current` is NULL if there is no such property.
cdef bint is_compatible_descriptor(Isolate* vm, bint extensible, Descriptor* new, Descriptor* current) except -1 nogil

# Prototypes are objects or null. The result of get_own_property is complete.
cdef Value get_prototype_of(Isolate* vm, Object* target) except NULL nogil
cdef bint set_prototype_of(Isolate* vm, Object* target, Value prototype) except -1 nogil
cdef bint is_extensible(Isolate* vm, Object* target) except -1 nogil
cdef bint prevent_extensions(Isolate* vm, Object* target) except -1 nogil
cdef bint get_own_property(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil
cdef bint define_own_property(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil
cdef bint has_property(Isolate* vm, Object* target, Key key) except -1 nogil
cdef Value get_with_receiver(Isolate* vm, Object* target, Key key, Value receiver) except NULL nogil
cdef bint set_with_receiver(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil
cdef bint delete_property(Isolate* vm, Object* target, Key key) except -1 nogil
# A fresh list whose items are Keys; scripts must not see it before key_to_value.
cdef Array* own_keys(Isolate* vm, Object* target) except NULL nogil

cdef bint ordinary_get_own_property(Isolate* vm, Object* target, Key key, Descriptor* result) noexcept nogil
cdef bint ordinary_define_own_property(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil
cdef bint ordinary_set(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil
cdef bint ordinary_delete(Isolate* vm, Object* target, Key key) except -1 nogil
# Appends to `keys`.
cdef Array* ordinary_own_keys(Isolate* vm, Object* target, Array* keys) except NULL nogil
# Those of them that are no array indices.
cdef Array* append_named_keys(Isolate* vm, Object* target, Array* keys) except NULL nogil
