"""The codes are those of https://webassembly.github.io/spec/core/appendix/index-instructions.html"""

from libc.stdint cimport uint32_t

from jsengine.wasm.reader cimport WasmReader, reject_module
from jsengine.wasm.steps cimport CODE_GLOBAL_GET, CODE_I32_CONST, CODE_I64_CONST, CODE_VECTOR

cdef const char** REFUSALS = [
    "",
    "exception handling is not supported",
    "tail calls are not supported",
    "typed function references are not supported",
    "garbage collection is not supported",
    "relaxed SIMD is not supported",
    "extended constant expressions are not supported",
    "64-bit memories and tables are not supported",
    "multiple memories are not supported",
]


cdef int reject_proposal(WasmReader* reader, WasmProposal proposal, const char* complaint) except -1 nogil:
    return reject_module(reader, REFUSALS[<int>proposal] if proposal else complaint)


cdef WasmProposal proposal_of_instruction(int prefix, uint32_t code) noexcept nogil:
    if prefix:
        return PROPOSAL_RELAXED_SIMD if prefix == CODE_VECTOR and 0x100 <= code <= 0x113 else PROPOSAL_NONE
    if code in (0x06, 0x07, 0x08, 0x09, 0x0A, 0x18, 0x19, 0x1F):
        return PROPOSAL_EXCEPTIONS
    if code in (0x12, 0x13):
        return PROPOSAL_TAIL_CALLS
    if code in (0x14, 0x15, 0xD4, 0xD5, 0xD6):
        return PROPOSAL_TYPED_REFERENCES
    return PROPOSAL_GARBAGE_COLLECTION if code in (0xD3, 0xFB) else PROPOSAL_NONE


cdef WasmProposal proposal_of_constant(int code) noexcept nogil:
    """Of the instruction that follows the first in a constant expression."""
    if CODE_I32_CONST <= code <= CODE_I64_CONST or code == CODE_GLOBAL_GET:
        return PROPOSAL_EXTENDED_CONSTANTS
    return proposal_of_instruction(0, code)


cdef WasmProposal proposal_of_type(int code) noexcept nogil:
    if code in (0x69, 0x74):
        return PROPOSAL_EXCEPTIONS
    if code in (0x63, 0x64):
        return PROPOSAL_TYPED_REFERENCES
    if code in (0x4E, 0x4F, 0x50, 0x5E, 0x5F, 0x6A, 0x6B, 0x6C, 0x6D, 0x6E, 0x71, 0x72, 0x73):
        return PROPOSAL_GARBAGE_COLLECTION
    return PROPOSAL_NONE
