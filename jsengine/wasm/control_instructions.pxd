"""Validating blocks, branches, calls and exceptions. Each function takes its instruction's immediates."""

from libc.stdint cimport uint32_t

from jsengine.wasm.types cimport WasmCodes
from jsengine.wasm.validation cimport Block, Validator

cdef int open_block(Validator* v, int code, WasmCodes parameters, WasmCodes results) except -1 nogil
cdef int begin_block(Validator* v, int code) except -1 nogil
cdef int end_block(Validator* v) except -1 nogil
cdef int branch(Validator* v, bint is_conditional) except -1 nogil
# The reference on top has been popped, and a condition is computed from a copy of it. It goes along as `carried`.
cdef int branch_with_reference(Validator* v, Block* target, int action, uint32_t carried) except -1 nogil
cdef Block* take_target(Validator* v) except NULL nogil
cdef int call_instruction(Validator* v, int code) except -1 nogil
# Any other.
cdef int control_instruction(Validator* v, int code) except -1 nogil
