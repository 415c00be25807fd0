"""The feedback that an instruction's guesses were made from, as the words of ExitEvidence."""

from jsengine.backend.workspace cimport WordList
from jsengine.jit.graph.bytecode_map cimport Decoded
from jsengine.jit.graph.image cimport CodeImage, HeapImage
from jsengine.jit.graph.nodes cimport Graph
from jsengine.objects.lookup cimport CacheEntry, PropertySite

cdef void add_evidence(Graph* g, WordList* words, const void* place, const void* copy, size_t size) noexcept nogil
cdef size_t further_entry_count(HeapImage* image, PropertySite* site) noexcept nogil
cdef CacheEntry* further_entries(HeapImage* image, PropertySite* site) noexcept nogil
cdef void add_instruction_evidence(Graph* g, WordList* words, CodeImage* code, Decoded* instruction) noexcept nogil
