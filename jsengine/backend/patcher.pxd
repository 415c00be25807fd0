"""Copy-and-patch: builds a piece of machine code from the stencils that backend/stencils.py made.

Set `holes`, then `copy_stencil`. A label hole holds the number of a label, which may be bound later.
"""

from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.backend.code_space cimport CodeSpace
from jsengine.backend.executable cimport Executable
from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits

cdef enum PatchKind:
    PATCH_ABSOLUTE_32
    PATCH_ABSOLUTE_64
    PATCH_RELATIVE_32
    PATCH_BRANCH_26
    PATCH_MOVE_0  # and three more, for each further 16 bits

cdef enum:
    NEXT_HOLE = 254
    POOL_HOLE = 255
    PATCHER_HOLES = 32
    PATCHER_LITERAL_BYTES = 16

cdef struct StencilPatch:
    uint16_t offset
    uint8_t kind
    uint8_t hole
    int16_t addend
    uint16_t literal

cdef struct StencilExtent:
    uint32_t code
    uint32_t patches
    uint16_t size
    uint16_t patch_count

cdef struct StencilSet:
    const char* code
    const StencilPatch* patches
    const StencilExtent* index
    const char* pool
    int first_label_hole

cdef struct Patcher:
    StencilSet set
    Buffer code
    Buffer labels
    Buffer fixups
    Buffer literals
    uint64_t[<int>PATCHER_HOLES] holes

cdef void open_patcher(Patcher* patcher, Limits* limits, StencilSet set) noexcept nogil
cdef void close_patcher(Patcher* patcher) noexcept nogil
cdef int copy_stencil(Patcher* patcher, int stencil) except -1 nogil
# Gives the first of `count` new labels.
cdef int64_t reserve_labels(Patcher* patcher, uint32_t count) except -1 nogil
cdef void place_label(Patcher* patcher, uint32_t label) noexcept nogil
cdef uint32_t label_offset(Patcher* patcher, uint32_t label) noexcept nogil
cdef bint label_is_wanted(Patcher* patcher, uint32_t label) noexcept nogil
# The label of a copy of PATCHER_LITERAL_BYTES bytes.
cdef int64_t literal_label(Patcher* patcher, const void* data) except -1 nogil
# Puts a label's address into the code, as data.
cdef int embed_label_address(Patcher* patcher, uint32_t label) except -1 nogil
# Moves the finished piece into executable memory.
cdef char* install_patched(Patcher* patcher, CodeSpace* space) except NULL nogil
# The same, into pages of its own, which are NULL if the system refuses.
cdef int map_patched(Patcher* patcher, Executable* executable) except -1 nogil
# False on an x86-64 that is older than the stencils' target.
cdef bint processor_runs_stencils() noexcept nogil


cdef inline void fill_hole(char* place, int kind, uint64_t value) noexcept nogil:
    cdef uint32_t word
    if kind == PATCH_ABSOLUTE_64:
        memcpy(place, &value, sizeof(value))
        return
    memcpy(&word, place, sizeof(word))
    if kind == PATCH_ABSOLUTE_32:
        word = value
    elif kind == PATCH_RELATIVE_32:
        word = value - <uint64_t>place
    elif kind == PATCH_BRANCH_26:
        word |= (value - <uint64_t>place) >> 2 & 0x3FFFFFF
    else:
        word |= (value >> 16 * (kind - PATCH_MOVE_0) & 0xFFFF) << 5
    memcpy(place, &word, sizeof(word))
