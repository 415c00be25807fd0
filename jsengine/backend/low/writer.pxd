"""Machine code as it is written, with labels and a pool of constants that follows it. A label is a number from 1 on."""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.workspace cimport TextBuffer, WordList, WordTable, Workspace, reserve_text
from jsengine.base.platform cimport unlikely

cdef enum:
    VECTOR_BYTES = 16

cdef struct CodeWriter:
    Workspace* space
    TextBuffer code
    WordList labels
    WordList references  # a label in the upper half, and in the lower where it is mentioned
    WordTable pool_labels
    WordList pool
    WordTable* addresses  # NULL, or constants that must be read from the pool
    WordList vector_pool  # a label and two words for each

# Gives a reference's four bytes, from what they were and its label's distance.
ctypedef uint32_t (*ReferencePatcher)(uint32_t bytes, int32_t distance) noexcept nogil

cdef uint32_t new_label(CodeWriter* w) noexcept nogil
cdef void bind_label(CodeWriter* w, uint32_t label) noexcept nogil
# For the four bytes that come next.
cdef void refer_to(CodeWriter* w, uint32_t label) noexcept nogil
cdef void refer_at(CodeWriter* w, uint32_t offset, uint32_t label) noexcept nogil
cdef uint32_t vector_label(CodeWriter* w, uint64_t low, uint64_t high) noexcept nogil
cdef uint32_t pool_label(CodeWriter* w, uint64_t bits) noexcept nogil
cdef bint must_be_pooled(CodeWriter* w, uint64_t bits) noexcept nogil
# Adds the pool, and patches the references.
cdef void finish_code(CodeWriter* w, ReferencePatcher patch) noexcept nogil


cdef inline void put_bytes(CodeWriter* w, uint64_t bits, int count) noexcept nogil:
    if unlikely(w.code.capacity - w.code.size < sizeof(bits)):
        reserve_text(w.space, &w.code, sizeof(bits))
    memcpy(w.code.data + w.code.size, &bits, sizeof(bits))
    w.code.size += count
