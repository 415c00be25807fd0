"""A function's control, calls and polls."""

from jsengine.backend.low.ir cimport LowFunction
from jsengine.backend.workspace cimport Workspace
from jsengine.wasm.steps cimport WasmRequest

# The request is followed by its steps.
cdef LowFunction* translate_wasm(Workspace* space, const WasmRequest* request) noexcept nogil
