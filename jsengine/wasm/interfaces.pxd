"""WebAssembly.Memory, Table and Global, and how all of the API's interfaces are defined."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Entry, Isolate

cdef void define_store_interfaces(Isolate* vm) noexcept nogil
# A constructor on the namespace, stored as that intrinsic and its prototype as the next. Gives the prototype.
cdef Object* define_wasm_interface(Isolate* vm, int number, const char* tag, Entry entry) noexcept nogil
# Unlike those of ECMAScript's builtins, these members are enumerable.
cdef void define_wasm_operation(Isolate* vm, Object* holder, const char* name, Entry entry, int length) noexcept nogil
cdef void define_wasm_attribute(
    Isolate* vm, Object* holder, const char* name, Entry getter, Entry setter
) noexcept nogil
