"""Loads, stores, allocation, the write barrier, and the operations on strings and objects."""

from libc.stdint cimport int32_t

from jsengine.backend.low.ir cimport LowFunction, LowValue, Test
from jsengine.jit.graph.nodes cimport Block, Node
from jsengine.jit.lowering.values cimport Lowering

# In the area, for the collector to find.
cdef void store_volatile(Lowering* l, int32_t offset, LowValue* value) noexcept nogil
cdef LowValue* take_young_room(Lowering* l, size_t size) noexcept nogil
# Of cells that are made with nothing in between, the first takes the room for all.
cdef void share_room(Lowering* l, Block* block) noexcept nogil
cdef Test intact_test(LowFunction* f, LowValue* watchpoint) noexcept nogil
cdef LowValue* lower_memory(Lowering* l, Node* node) noexcept nogil
