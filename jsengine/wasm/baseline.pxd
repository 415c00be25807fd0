"""The baseline compiler."""

from libc.stdint cimport uint32_t

from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport DecodedModule

cdef void* compile_baseline(Isolate* vm, DecodedModule* module, uint32_t function) except NULL nogil
# The function that evaluates the module's computations. It has no frame in stack traces.
cdef void* compile_initializer(Isolate* vm, DecodedModule* module) except NULL nogil
# Points every entry at code that compiles its function.
cdef int compile_first_calls(Isolate* vm, DecodedModule* module) except -1 nogil
