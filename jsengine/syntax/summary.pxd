"""What outlives a parse: immutable records, owned by the Source, from which a later parse resumes."""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t, uintptr_t

from jsengine.base.text cimport Text
from jsengine.syntax.source cimport Source

cdef struct StoredName:
    Text text
    uint32_t hash

cdef struct StoredVariable:
    const StoredName* name  # NULL in an empty entry
    uint8_t kind
    uint8_t location
    uint16_t flags
    int32_t index

# The variables of a scope that inner code can reach.
cdef struct ScopeInfo:
    const ScopeInfo* parent
    Source* source
    uint8_t kind
    uint8_t flags
    uint32_t slot_count
    uint32_t depth
    int32_t object_slot  # these three are -1 if absent
    int32_t brand_slot
    int32_t static_brand_slot
    uint32_t mask  # the table is open-addressed, with mask + 1 entries
    StoredVariable* table

# A function that was checked and not kept: enough to skip it, and to parse it alone.
cdef struct FunctionSummary:
    uint8_t kind
    uint8_t context  # the ParseContext around it
    uint16_t flags
    uint32_t start
    uint32_t end
    uint32_t name_start  # of a function expression's own name
    uint32_t parameters_start
    uint32_t parameter_count
    uint32_t length
    uint32_t property_count
    uint32_t inner_count
    uint32_t free_count
    const FunctionSummary** inner  # in source order
    uintptr_t* free_names  # each a StoredName's address, plus one if the function assigns it
