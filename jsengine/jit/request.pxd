"""Copying what the compiler may know out of the heap. jit/graph/image.pxd reads the copy."""

from libc.stdint cimport int32_t, int64_t, uint64_t

from jsengine.bytecode.format cimport Bytecode, Handler
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Code, Function, Object, Value, Vector, Watchpoint
from jsengine.objects.isolate cimport Isolate

include "request_gen.pxi"

cdef enum:
    NOT_A_CELL = -1
    # A symbol's annex has the entries of the megamorphic cache for loads that name it, and this has those for stores.
    STORES_ANNEX = 2
    RESULT_ANNEX = 3

# The record at the address of a constant object's slot, if it will keep its value.
cdef struct ConstantSlot:
    Value value
    Watchpoint* guard

# For a shape that has only an iterator result's properties, as plain ones. A slot is -1 if it has none.
cdef struct ResultAnnex:
    int32_t done_slot
    int32_t value_slot

# Gives the unit its table, which starts with the function. The result comes from malloc.
cdef char* make_request(Isolate* vm, CompiledUnit* unit, Function* function, bint thorough, size_t* size) noexcept nogil
cdef Bytecode* bytecode_of(Code* code) noexcept nogil
