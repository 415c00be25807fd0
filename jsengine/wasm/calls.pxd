"""Calls and values that cross between JavaScript and WebAssembly."""

from libc.stdint cimport uint64_t

from jsengine.heap.core_cells_gen cimport Value
from jsengine.heap.wasm_cells_gen cimport WasmReference
from jsengine.objects.isolate cimport Arguments, Isolate
from jsengine.wasm.types cimport ValueType


cdef extern from "landing.h" nogil:
    void* return_address "js_return_address"() noexcept

# ToWebAssemblyValue and ToJSValue.
cdef int to_wasm_word(Isolate* vm, Value value, ValueType type, uint64_t* word) except -1 nogil
cdef Value from_wasm_word(Isolate* vm, uint64_t word, ValueType type) except NULL nogil
# The one function object for a reference, and back: NULL for any other value.
cdef Value exported_function(Isolate* vm, WasmReference* reference) except NULL nogil
cdef WasmReference* exported_reference(Value value) noexcept nogil
# Makes a new reference call a JavaScript function, a Suspending, or the string builtin with that number.
cdef void bind_import(Isolate* vm, WasmReference* reference, Value function) noexcept nogil
cdef Value call_wasm(Isolate* vm, WasmReference* callee, Arguments* args) except NULL nogil
# The two halves of calling an import, whose arguments are in the words and whose results go there.
cdef Value invoke_import(Isolate* vm, WasmReference* callee, uint64_t* words) except NULL nogil
cdef int deliver_results(Isolate* vm, WasmReference* callee, Value returned, uint64_t* words) except -1 nogil
# Runs compiled code on five words. Its result replaces the first.
cdef int run_wasm_code(Isolate* vm, void* code, void* receiver, uint64_t* words) except -1 nogil
# Goes back to the innermost call from JavaScript or through a guard, which fails with the pending exception.
cdef void unwind_wasm(Isolate* vm) noexcept nogil
