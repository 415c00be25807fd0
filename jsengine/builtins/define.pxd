"""What a module's install function declares its builtins with. A name in brackets, "[iterator]", is that well-known
symbol. Methods return their function, so that a `variant` or `step` can be set on it."""

from jsengine.heap.core_cells_gen cimport NativeFunction, Object, Value
from jsengine.objects.isolate cimport Arguments, Entry, Isolate

# An ordinary object that inherits from Object.prototype and is stored as that intrinsic, with a
# Symbol.toStringTag unless `tag` is NULL. For prototypes and for namespaces like Math.
cdef Object* define_intrinsic_object(Isolate* vm, int number, const char* tag) noexcept nogil
# Likewise, for any kind and prototype.
cdef Object* define_derived_object(Isolate* vm, int number, const char* tag, int kind, Object* prototype) noexcept nogil
# Stored as that intrinsic, and linked both ways with `prototype` unless that is NULL.
cdef Object* define_constructor(
    Isolate* vm, int number, const char* name, Entry entry, int length, Object* prototype
) noexcept nogil
cdef NativeFunction* define_intrinsic_function(
    Isolate* vm, int number, const char* name, Entry entry, int length
) noexcept nogil
cdef NativeFunction* define_method(
    Isolate* vm, Object* holder, const char* name, Entry entry, int length
) noexcept nogil
# `setter` may be NULL. Returns the getter.
cdef NativeFunction* define_accessor(
    Isolate* vm, Object* holder, const char* name, Entry getter, Entry setter
) noexcept nogil
cdef void define_value(Isolate* vm, Object* holder, const char* name, void* value, int attributes) noexcept nogil
# The getter of Symbol.species.
cdef void define_species(Isolate* vm, Object* constructor) noexcept nogil
cdef Value return_this(Isolate* vm, Arguments* args) except NULL nogil
# The `variant` of the running native function.
cdef int variant_of(Arguments* args) noexcept nogil
# `this` if it has that kind; else throws that the running method was called on an incompatible receiver.
cdef void* require_this(Isolate* vm, Arguments* args, int kind) except NULL nogil
cdef int require_new(Isolate* vm, Arguments* args) except -1 nogil
