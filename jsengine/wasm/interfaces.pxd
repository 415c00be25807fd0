"""WebAssembly.Memory, Table and Global, and how all of the API's interfaces are defined."""

from libc.stdint cimport int64_t

from jsengine.heap.core_cells_gen cimport Array, Object, Value
from jsengine.objects.isolate cimport Arguments, Entry, Isolate

cdef void define_store_interfaces(Isolate* vm) noexcept nogil
# A constructor on the namespace, stored as that intrinsic and its prototype as the next. Gives the prototype.
cdef Object* define_wasm_interface(Isolate* vm, int number, const char* tag, Entry entry, int length) noexcept nogil
# Unlike those of ECMAScript's builtins, these members are enumerable.
cdef void define_wasm_operation(Isolate* vm, Object* holder, const char* name, Entry entry, int length) noexcept nogil
cdef void define_wasm_attribute(
    Isolate* vm, Object* holder, const char* name, Entry getter, Entry setter
) noexcept nogil

cdef int64_t to_enforced_u32(Isolate* vm, Value value) except -1 nogil
cdef Array* to_sequence(Isolate* vm, Value value, const char* what) except NULL nogil
# The code of the type that this names.
cdef int to_value_type(Isolate* vm, Value value) except -1 nogil
# A member of the first argument, which must be an object; and of a dictionary that may be left out.
cdef Value descriptor_member(Isolate* vm, Arguments* args, const char* name) except NULL nogil
cdef Value option(Isolate* vm, Value options, const char* name) except NULL nogil
