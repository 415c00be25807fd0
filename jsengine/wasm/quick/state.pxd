"""What is known in the middle of a function."""

from libc.stdint cimport uint32_t, uint64_t, uint8_t

from jsengine.backend.low.ir cimport LowBlock, LowFunction, LowState, LowValue, Snippets
from jsengine.backend.workspace cimport WordList, Workspace, refuse
from jsengine.wasm.quick.memos cimport Memos
from jsengine.wasm.quick.terms cimport Term
from jsengine.wasm.recipes_gen cimport RECIPE_MEANING_COUNT
from jsengine.wasm.steps cimport WasmRequest, WasmStep

cdef enum:
    NO_LOCAL = -1
    # About a second's. A fork or the exit must wait for it.
    MOST_EFFORT = 200_000_000

# `reach` is how many bytes are known to lie in memory from this address on. An i64 with any is known not to be null.
cdef struct Local:
    LowValue* value
    uint64_t reach

# `local` is the one whose value it still is.
cdef struct Operand:
    Term term
    int local

cdef struct Label:
    uint64_t* live  # a bit for each local that may be read before it is written
    Local* locals  # those only
    LowBlock* block
    LowValue** carried
    const WasmStep* last_departure

cdef struct Translation:
    Workspace* space
    LowFunction* f
    const WasmRequest* request
    const WasmStep* enter
    const WasmStep* body
    const WasmStep* end
    const WasmStep* step
    uint8_t[<int>RECIPE_MEANING_COUNT] meanings
    uint64_t effort
    # With one more label than the function has, for its start.
    Label* labels
    size_t live_words
    Local* locals
    uint8_t* local_types
    Operand* stack
    uint32_t height
    uint32_t settled  # nothing below this is a local's value
    Memos memos
    Snippets snippets
    WordList loop_ends
    LowValue* instance
    LowValue* memory
    LowValue* results
    LowValue* fuel
    LowState* no_state


cdef inline void spend_effort(Translation* t, uint64_t effort) noexcept nogil:
    t.effort += effort
    if t.effort > MOST_EFFORT:
        refuse(t.space, "it would take too long")
