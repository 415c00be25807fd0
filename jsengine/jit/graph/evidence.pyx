# cython: infer_types=True
"""Of a cache site, only the words count that change when the interpreter learns something."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from jsengine.backend.workspace cimport WordList, append_word
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.jit.graph.bytecode_map cimport Decoded, operand_role
from jsengine.jit.graph.image cimport CodeImage, HeapImage, copied_word, record_of
from jsengine.jit.graph.nodes cimport Graph
from jsengine.jit.graph.numbers_gen cimport (
    ROLE_CALL_SITE, ROLE_CONSTANT, ROLE_GLOBAL_SITE, ROLE_LITERAL_SITE, ROLE_PROPERTY_SITE,
)
from jsengine.objects.lookup cimport CacheEntry, PropertySite

cdef enum:
    MOST_HINT_BYTES = 3


cdef void add_evidence(Graph* g, WordList* words, const void* place, const void* copy, size_t size) noexcept nogil:
    cdef uint64_t bits = 0
    memcpy(&bits, copy, size)
    append_word(g.space, words, <uint64_t>place)
    append_word(g.space, words, size)
    append_word(g.space, words, bits)


cdef void add_entry_evidence(Graph* g, WordList* words, CacheEntry* place, CacheEntry* copy) noexcept nogil:
    add_evidence(g, words, &place.shape, &copy.shape, sizeof(Value))
    add_evidence(g, words, &place.guard, &copy.guard, sizeof(Value))


cdef void add_site_evidence(Graph* g, WordList* words, PropertySite* place, PropertySite* copy) noexcept nogil:
    add_entry_evidence(g, words, &place.first, &copy.first)
    add_evidence(g, words, &place.more, &copy.more, sizeof(Value))
    # These come after the word that points at them, so they are not compared once they have moved.
    for index in range(further_entry_count(g.image, copy)):
        live = <CacheEntry*>(<Vector*>copy.more + 1)
        add_entry_evidence(g, words, live + index, further_entries(g.image, copy) + index)


cdef size_t further_entry_count(HeapImage* image, PropertySite* site) noexcept nogil:
    record = record_of(image, site.more)
    return (record.size - sizeof(Vector)) // sizeof(CacheEntry) if record != NULL else 0


cdef CacheEntry* further_entries(HeapImage* image, PropertySite* site) noexcept nogil:
    return <CacheEntry*>copied_word(image, site.more, sizeof(Vector))


cdef void add_instruction_evidence(Graph* g, WordList* words, CodeImage* code, Decoded* instruction) noexcept nogil:
    size = min(instruction.end - instruction.offset, <uint32_t>MOST_HINT_BYTES)
    add_evidence(g, words, code.live_hints + instruction.offset, code.hints + instruction.offset, size)
    for index in range(instruction.form.operand_count):
        role, slot = operand_role(instruction.form, index), instruction.operands[index]
        if role == ROLE_PROPERTY_SITE:
            live = <PropertySite*>(code.live_feedback + slot)
            add_site_evidence(g, words, live, <PropertySite*>(code.feedback + slot))
        elif role in (ROLE_GLOBAL_SITE, ROLE_LITERAL_SITE, ROLE_CALL_SITE, ROLE_CONSTANT):
            slot += role in (ROLE_GLOBAL_SITE, ROLE_LITERAL_SITE)
            add_evidence(g, words, code.live_feedback + slot, code.feedback + slot, sizeof(Value))
