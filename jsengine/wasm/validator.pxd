"""Validating function bodies, which can also write them out as steps."""

from libc.stdint cimport uint32_t

from jsengine.base.buffer cimport Buffer
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport DecodedModule

# Checks the functions from `first` up to `end`. Unless `steps` is NULL, appends their WasmSteps to it.
cdef int validate_functions(
    Isolate* vm, DecodedModule* module, uint32_t first, uint32_t end, Buffer* steps
) except -1 nogil
