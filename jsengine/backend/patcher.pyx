"""Value holes are filled as a stencil is copied. Label holes become fixups, which wait for the final address."""

from libc.stdint cimport int16_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from jsengine.backend.code_space cimport CodeSpace, open_code, seal_code
from jsengine.backend.executable cimport Executable, open_executable, seal_executable
from jsengine.base.buffer cimport buffer_append, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport EXCESS_MEMORY, Limits
from jsengine.base.platform cimport unlikely


cdef extern from * nogil:
    """
    #ifdef __x86_64__
    #include <cpuid.h>
    static int has_stencil_instructions(void) {
        unsigned a, b, features, d;
        return __get_cpuid(1, &a, &b, &features, &d) && (features & bit_SSE4_2) && (features & bit_POPCNT);
    }
    #else
    #define has_stencil_instructions() 1
    #endif
    """
    bint has_stencil_instructions() noexcept

cdef int processor_verdict = -1

cdef enum:
    # As far as an AArch64 branch reaches.
    MAX_PIECE_BYTES = 1 << 27

cdef struct Place:
    uint32_t offset
    bint is_wanted

cdef struct Fixup:
    uint32_t offset
    uint32_t label
    int16_t addend
    uint8_t kind

cdef struct Literal:
    char[<int>PATCHER_LITERAL_BYTES] data
    uint32_t label


cdef void open_patcher(Patcher* patcher, Limits* limits, StencilSet set) noexcept nogil:
    patcher.set = set
    buffer_init(&patcher.code, limits)
    buffer_init(&patcher.labels, limits)
    buffer_init(&patcher.fixups, limits)
    buffer_init(&patcher.literals, limits)


cdef void close_patcher(Patcher* patcher) noexcept nogil:
    buffer_free(&patcher.code)
    buffer_free(&patcher.labels)
    buffer_free(&patcher.fixups)
    buffer_free(&patcher.literals)


cdef inline Place* place_of(Patcher* patcher, uint32_t label) noexcept nogil:
    return <Place*>patcher.labels.data + label


cdef inline int add_fixup(Patcher* patcher, size_t offset, uint32_t label, int addend, int kind) except -1 nogil:
    cdef Fixup* fixup = <Fixup*>buffer_extend(&patcher.fixups, sizeof(Fixup))
    fixup[0] = Fixup(offset, label, addend, kind)
    place_of(patcher, label).is_wanted = True
    return 0


cdef int copy_stencil(Patcher* patcher, int stencil) except -1 nogil:
    cdef StencilExtent extent = patcher.set.index[stencil]
    cdef size_t start = patcher.code.size
    cdef char* code = <char*>buffer_extend(&patcher.code, extent.size)
    cdef const StencilPatch* patch
    cdef uint32_t label
    cdef int index
    memcpy(code, patcher.set.code + extent.code, extent.size)
    for index in range(extent.patch_count):
        patch = patcher.set.patches + extent.patches + index
        if patch.hole < patcher.set.first_label_hole:
            fill_hole(code + patch.offset, patch.kind, <int64_t>patcher.holes[patch.hole] + patch.addend)
        elif patch.hole == NEXT_HOLE:
            fill_hole(code + patch.offset, patch.kind, <uint64_t>(code + extent.size + patch.addend))
        else:
            if patch.hole == POOL_HOLE:
                label = literal_label(patcher, patcher.set.pool + patch.literal * PATCHER_LITERAL_BYTES)
            else:
                label = patcher.holes[patch.hole]
            add_fixup(patcher, start + patch.offset, label, patch.addend, patch.kind)
    if unlikely(start > MAX_PIECE_BYTES):
        patcher.code.limits.exceed(patcher.code.limits, EXCESS_MEMORY)
    return 0


cdef int64_t reserve_labels(Patcher* patcher, uint32_t count) except -1 nogil:
    cdef size_t first = patcher.labels.size // sizeof(Place)
    memset(buffer_extend(&patcher.labels, count * sizeof(Place)), 0, count * sizeof(Place))
    return first


cdef void place_label(Patcher* patcher, uint32_t label) noexcept nogil:
    place_of(patcher, label).offset = patcher.code.size


cdef uint32_t label_offset(Patcher* patcher, uint32_t label) noexcept nogil:
    return place_of(patcher, label).offset


cdef bint label_is_wanted(Patcher* patcher, uint32_t label) noexcept nogil:
    return place_of(patcher, label).is_wanted


cdef int64_t literal_label(Patcher* patcher, const void* data) except -1 nogil:
    cdef Literal* literal = <Literal*>buffer_extend(&patcher.literals, sizeof(Literal))
    memcpy(literal.data, data, PATCHER_LITERAL_BYTES)
    literal.label = reserve_labels(patcher, 1)
    return literal.label


cdef int embed_label_address(Patcher* patcher, uint32_t label) except -1 nogil:
    add_fixup(patcher, patcher.code.size, label, 0, PATCH_ABSOLUTE_64)
    buffer_extend(&patcher.code, sizeof(void*))
    return 0


cdef int append_literals(Patcher* patcher) except -1 nogil:
    cdef Literal* literals = <Literal*>patcher.literals.data
    cdef size_t index, padding = -patcher.code.size % PATCHER_LITERAL_BYTES
    memset(buffer_extend(&patcher.code, padding), 0, padding)
    for index in range(patcher.literals.size // sizeof(Literal)):
        place_label(patcher, literals[index].label)
        buffer_append(&patcher.code, literals[index].data, PATCHER_LITERAL_BYTES)
    return 0


cdef void write_linked(Patcher* patcher, char* start) noexcept nogil:
    cdef char* target
    cdef Fixup* fixup
    cdef size_t index
    memcpy(start, patcher.code.data, patcher.code.size)
    for index in range(patcher.fixups.size // sizeof(Fixup)):
        fixup = <Fixup*>patcher.fixups.data + index
        target = start + place_of(patcher, fixup.label).offset
        fill_hole(start + fixup.offset, fixup.kind, <uint64_t>(target + fixup.addend))


cdef char* install_patched(Patcher* patcher, CodeSpace* space) except NULL nogil:
    append_literals(patcher)
    cdef char* start = open_code(space, patcher.code.size)
    if start == NULL:
        patcher.code.limits.exceed(patcher.code.limits, EXCESS_MEMORY)
    write_linked(patcher, start)
    seal_code(start, patcher.code.size)
    return start


cdef int map_patched(Patcher* patcher, Executable* executable) except -1 nogil:
    append_literals(patcher)
    executable[0] = open_executable(patcher.code.size)
    if executable.pages != NULL:
        write_linked(patcher, executable.start)
        seal_executable(executable)
    return 0


cdef bint processor_runs_stencils() noexcept nogil:
    global processor_verdict
    # Asking the processor is slow under a hypervisor.
    if processor_verdict < 0:
        processor_verdict = has_stencil_instructions()
    return processor_verdict
