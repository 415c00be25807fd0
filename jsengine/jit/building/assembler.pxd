"""Adds nodes and blocks to a graph, and keeps track of where a failed check resumes.

Within an instruction, every check must come before the first effect.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from jsengine.backend.workspace cimport PointerList
from jsengine.jit.building.builder cimport Choice, Fork, KnownShapes, Label, Origin
from jsengine.jit.graph.bytecode_map cimport Decoded
from jsengine.jit.graph.nodes cimport Block, FrameState, Graph, Node, NodeList, Site
from jsengine.jit.graph.rows cimport Field

cdef Origin* origin_of(Graph* g, Node* node) noexcept nogil
cdef NodeList* untouched_elements(Graph* g, Node* node) noexcept nogil
cdef Site* site_of(Graph* g, Decoded* instruction) noexcept nogil
cdef FrameState* checkpoint_state(Graph* g) noexcept nogil
cdef Node* add_to_block(Graph* g, Node* node) noexcept nogil
cdef Block* end_block(Graph* g, Node* end) noexcept nogil
cdef Node* bare_node(Graph* g, int op) noexcept nogil
cdef void add_label(Label* label, Label more) noexcept nogil
cdef Label no_edges() noexcept nogil
# Control goes on only where its label is bound.
cdef Label edge_from_here(Graph* g, NodeList values) noexcept nogil
# One more way out of a block that has ended in a branch.
cdef Label branch_edge(Graph* g, Block* ended, NodeList values) noexcept nogil
cdef Fork split_block(Graph* g, Node* end, NodeList values) noexcept nogil
cdef Fork fork_on(Graph* g, Node* truth, NodeList values, int likelihood) noexcept nogil
cdef NodeList no_values() noexcept nogil
cdef void jump_to_block(Graph* g, Block* target) noexcept nogil
cdef Node* merge_values(Graph* g, NodeList sources) noexcept nogil
cdef KnownShapes* find_shapes(KnownShapes* known, Node* node) noexcept nogil
cdef KnownShapes* with_shapes(Graph* g, KnownShapes* rest, Node* node, PointerList shapes, Node* proof) noexcept nogil
# What both say, but for the nodes that may have the shape `without`.
cdef KnownShapes* common_shapes(Graph* g, KnownShapes* first, KnownShapes* second, void* without) noexcept nogil
# Goes on where the edges meet. Gives their values, which are registers if `live` says which are wanted.
cdef Node** bind_edges(Graph* g, Label label, uint32_t count, const uint64_t* live) noexcept nogil
cdef void go_on_at(Graph* g, Label label) noexcept nogil
cdef Node* bind_value(Graph* g, Label label) noexcept nogil
cdef void give_up(Graph* g) noexcept nogil
cdef void insist(Graph* g, Node* truth) noexcept nogil
# What follows may rely on it. If it is false, the next way is tried, or else the interpreter takes over.
cdef void require(Graph* g, Node* truth) noexcept nogil
cdef Choice* open_choice(Graph* g, int ways) noexcept nogil
# A choice of two ways, of which the second is rare.
cdef Choice* open_fast_path(Graph* g) noexcept nogil
# Whether control can reach the next way. If so, `end_way` must follow.
cdef bint enters_way(Graph* g, Choice* choice) noexcept nogil
cdef void end_way(Graph* g, Choice* choice, Node* result) noexcept nogil
cdef Node* close_choice(Graph* g, Choice* choice) noexcept nogil
# Closes a choice with its last way.
cdef Node* or_else_constant(Graph* g, Choice* choice, Node* constant) noexcept nogil
# What follows may rely on what the watchpoint stands for, until the next call.
cdef void assume(Graph* g, void* watchpoint) noexcept nogil
cdef Node* are_same(Graph* g, Node* left, Node* right) noexcept nogil
cdef Node* differ(Graph* g, Node* left, Node* right) noexcept nogil
cdef Node* compare(Graph* g, Node* left, int relation, Node* right) noexcept nogil
cdef Node* compare_with(Graph* g, Node* left, int relation, int32_t right) noexcept nogil
cdef Node* has_flags(Graph* g, Node* owner, int mask, bint wanted) noexcept nogil
cdef Node* as_int32(Graph* g, Node* value) noexcept nogil
cdef Node* converted_number(Graph* g, Node* value, int conversion) noexcept nogil
cdef Node* as_number(Graph* g, Node* value) noexcept nogil
cdef int kind_of_shape(Graph* g, void* shape) noexcept nogil
cdef void require_kind_of(Graph* g, Node* value, int kind) noexcept nogil
cdef PointerList one_shape(Graph* g, void* shape) noexcept nogil
cdef void require_shapes(Graph* g, Node* owner, PointerList shapes) noexcept nogil
cdef Node* load_indexed(Graph* g, Field* field, Node* base, Node* index) noexcept nogil
cdef Node* load_field(Graph* g, Field* field, Node* base) noexcept nogil
cdef void store_indexed(Graph* g, Field* field, Node* base, Node* index, Node* value) noexcept nogil
cdef void store_field(Graph* g, Field* field, Node* base, Node* value) noexcept nogil
cdef void store_traced(Graph* g, Field* field, Node* owner, Node* value) noexcept nogil
cdef Field* vector_word(Graph* g, const char* name, int index, uint64_t region, int type) noexcept nogil
# A young cell, from the rest of its header and the words after that.
cdef Node* allocate_cell(Graph* g, int kind, uint32_t first_field, NodeList words) noexcept nogil
