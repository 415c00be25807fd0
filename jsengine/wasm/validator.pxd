"""Validating function bodies and constant expressions, which can also write them out as steps."""

from libc.stdint cimport uint32_t

from jsengine.base.buffer cimport Buffer
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport DecodedModule
from jsengine.wasm.reader cimport WasmReader

# Checks the functions from `first` up to `end`. Unless `steps` is NULL, appends their WasmSteps to it.
cdef int validate_functions(
    Isolate* vm, DecodedModule* module, uint32_t first, uint32_t end, Buffer* steps
) except -1 nogil
# Takes an expression off the reader.
cdef int validate_constant(WasmReader* reader, DecodedModule* module, uint32_t type) except -1 nogil
# The steps of a function that gives each of the module's computations to its global.
cdef int write_initializer(Isolate* vm, DecodedModule* module, Buffer* steps) except -1 nogil
