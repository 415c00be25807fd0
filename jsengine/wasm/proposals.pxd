"""Recognizes what later versions of WebAssembly have added, so that a CompileError can name it."""

from libc.stdint cimport uint32_t

from jsengine.wasm.reader cimport WasmReader

cdef enum WasmProposal:
    PROPOSAL_NONE
    PROPOSAL_EXCEPTIONS
    PROPOSAL_TAIL_CALLS
    PROPOSAL_TYPED_REFERENCES
    PROPOSAL_GARBAGE_COLLECTION
    PROPOSAL_RELAXED_SIMD
    PROPOSAL_EXTENDED_CONSTANTS
    PROPOSAL_MEMORY64
    PROPOSAL_MULTIPLE_MEMORIES

# Always fails: with the complaint if there is no proposal to name.
cdef int reject_proposal(WasmReader* reader, WasmProposal proposal, const char* complaint) except -1 nogil
# `prefix` is 0 for a code of one byte.
cdef WasmProposal proposal_of_instruction(int prefix, uint32_t code) noexcept nogil
cdef WasmProposal proposal_of_constant(int code) noexcept nogil
cdef WasmProposal proposal_of_type(int code) noexcept nogil
