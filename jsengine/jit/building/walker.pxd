"""Walks bytecode in order, once, with a node in each register; an inlined call is a walk within the walk."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.workspace cimport WordList
from jsengine.jit.building.builder cimport Catcher, Choice, Fork, Label, NativeFrame, Walk
from jsengine.jit.graph.bytecode_map cimport Decoded
from jsengine.jit.graph.image cimport CodeImage
from jsengine.jit.graph.nodes cimport Activation, Block, FrameState, Graph, Node, NodeList, Site
from jsengine.jit.graph.rows cimport RuntimeFunction

# Those that a frame must be given.
cdef WordList saved_registers(Graph* g, Walk* walk, const uint64_t* live) noexcept nogil
cdef FrameState* state_of_walk(
    Graph* g, Walk* walk, int kind, uint32_t offset, const uint64_t* live, Node** registers
) noexcept nogil
cdef Walk* new_walk(Graph* g, Activation* activation) noexcept nogil
# Not a copy.
cdef NodeList all_registers(Graph* g) noexcept nogil
cdef NodeList listed_operands(Graph* g, int index) noexcept nogil
cdef Node* strictness(Graph* g) noexcept nogil
cdef Node* slot_address_node(Graph* g, int slot) noexcept nogil
# For an instruction without feedback: compiles nothing from here on, unless that has been tried.
cdef void never_ran(Graph* g) noexcept nogil
# Hands an instruction to the interpreter, which is no failure.
cdef void leave_at(Graph* g, Decoded* instruction) noexcept nogil
# For a check whose failure is an error, which the interpreter can throw.
cdef void throw_unless(Graph* g, Node* truth) noexcept nogil
cdef Catcher current_catcher(Graph* g) noexcept nogil
cdef void catch_in(Graph* g, Catcher catcher, Node* exception) noexcept nogil
cdef Node* add_call(Graph* g, Node* node, bint throws, uint32_t writes) noexcept nogil
cdef Node* call_runtime(Graph* g, RuntimeFunction* function, NodeList inputs) noexcept nogil
cdef Node* runtime1(Graph* g, RuntimeFunction* function, Node* first) noexcept nogil
cdef Node* runtime2(Graph* g, RuntimeFunction* function, Node* first, Node* second) noexcept nogil
cdef Node* runtime3(Graph* g, RuntimeFunction* function, Node* first, Node* second, Node* third) noexcept nogil
cdef Node* runtime_with_list(Graph* g, RuntimeFunction* function, NodeList inputs, NodeList listed) noexcept nogil
# Closes a choice with its last way.
cdef Node* or_else_runtime(Graph* g, Choice* choice, RuntimeFunction* function, NodeList inputs) noexcept nogil
# The frames that wait for the current call.
cdef FrameState* waiting_state(Graph* g, NativeFrame* native) noexcept nogil
cdef Walk* new_inner_walk(Graph* g, CodeImage* code) noexcept nogil
# Its registers are those that its call begins with.
cdef Node* walk_inlined(Graph* g, Walk* walk, NativeFrame* native) noexcept nogil
cdef Decoded* instruction_at_offset(Graph* g, uint32_t offset) noexcept nogil
# The values of the edges are the registers.
cdef void send_to(Graph* g, Decoded* instruction, Label label) noexcept nogil
cdef void continue_at(Graph* g, Decoded* instruction) noexcept nogil
cdef void end_jump(Graph* g, Fork fork, uint32_t target, bint sense) noexcept nogil
cdef void bind_registers(Graph* g, Label label, const uint64_t* live) noexcept nogil
cdef void take_checkpoint(Graph* g, Decoded* instruction) noexcept nogil
# Where control goes out of the range, the interpreter takes over.
cdef void walk_range(Graph* g, Decoded* first, Decoded* end) noexcept nogil
# From the entry, or from where the walk is `resumed`.
cdef void walk_to_end(Graph* g) noexcept nogil
cdef Block* start_loop(Graph* g, Site* site, FrameState* entry_state) noexcept nogil
# One whose other inputs are still to come.
cdef Node* open_phi(Graph* g, Node* first) noexcept nogil
cdef void add_poll(Graph* g) noexcept nogil
cdef void close_loop(Graph* g, Decoded* first) noexcept nogil
