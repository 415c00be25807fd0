"""Validating the instructions on references, structs and arrays."""

from libc.stdint cimport uint32_t

from jsengine.wasm.validation cimport Validator

# One from ref.null to ref.as_non_null.
cdef int reference_instruction(Validator* v, int code) except -1 nogil
# After CODE_AGGREGATE.
cdef int aggregate_instruction(Validator* v) except -1 nogil
# Pops the fields, or the parameters, of that type. The struct that its steps leave is not pushed.
cdef int make_struct(Validator* v, uint32_t definition) except -1 nogil
