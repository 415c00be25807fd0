"""An image while it is being written. Its functions fail only when memory or the stack runs out."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits
from jsengine.image.blocks cimport BlockKind, Reference

cdef struct DraftBlock:
    BlockKind kind
    uint32_t size_class
    Buffer contents
    Buffer bitmap

cdef struct CopyRecord:
    const void* original
    Reference copy

cdef struct ImageDraft:
    Limits limits
    Buffer blocks
    # An open hash table of what has been written, by its address.
    CopyRecord* copies
    size_t copy_count
    size_t copy_capacity
    uint64_t heap_bytes

# False if memory ran out. It must be freed either way.
cdef bint start_draft(ImageDraft* draft) noexcept nogil
cdef void free_draft(ImageDraft* draft) noexcept nogil
cdef DraftBlock* draft_block(ImageDraft* draft, size_t block) noexcept nogil
cdef Py_ssize_t add_block(ImageDraft* draft, BlockKind kind) except -1 nogil
# Appends a copy of `data`, or zeroes if that is NULL, at a whole word.
cdef Reference append_to_block(ImageDraft* draft, size_t block, const void* data, size_t size) except -1 nogil
# Appends a pointer.
cdef int append_reference(ImageDraft* draft, size_t block, Reference target) except -1 nogil
# Holds until that block grows.
cdef void* draft_address(ImageDraft* draft, Reference place) noexcept nogil
# Makes the word at `place` a pointer to `target`.
cdef int link_reference(ImageDraft* draft, Reference place, Reference target) except -1 nogil
cdef bint is_linked(ImageDraft* draft, Reference place) noexcept nogil

# Zero if it has none.
cdef Reference find_copy(ImageDraft* draft, const void* original) noexcept nogil
cdef int record_copy(ImageDraft* draft, const void* original, Reference copy) except -1 nogil

cdef size_t finished_size(ImageDraft* draft) noexcept nogil
cdef void finish_draft(ImageDraft* draft, char* destination) noexcept nogil
