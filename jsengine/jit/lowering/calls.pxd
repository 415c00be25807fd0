"""Calls, polls, and the Frame records that they need."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.backend.low.ir cimport LowValue
from jsengine.bytecode.constants_gen cimport THIS_REGISTER
from jsengine.jit.graph.nodes cimport Activation, Block, Loop, Node
from jsengine.jit.lowering.values cimport Links, Lowering

cdef enum:
    # A record is a Frame that has only its function and `this`.
    RECORD_REGISTERS = THIS_REGISTER + 1

cdef int32_t record_offset(Lowering* l, uint32_t depth) noexcept nogil
# Its own and those around it.
cdef void fill_records(Lowering* l, Activation* activation, Node** inlined) noexcept nogil
cdef void unlink_frames(Lowering* l) noexcept nogil
cdef bint loop_links_frames(Loop* loop) noexcept nogil
cdef Links links_on_entry(Block* block) noexcept nogil
cdef LowValue* lower_runtime_call(Lowering* l, Node* node) noexcept nogil
cdef LowValue* lower_entry_of(Lowering* l, LowValue* callee, LowValue* realm) noexcept nogil
cdef LowValue* lower_call(Lowering* l, Node* node) noexcept nogil
# With no node, it is that of the unit's entry, which checks the stack too.
cdef void lower_poll(Lowering* l, Node* poll) noexcept nogil
