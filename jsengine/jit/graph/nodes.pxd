"""The optimizer's graph: basic blocks of nodes in SSA form.

Blocks are kept in an order in which every edge goes forwards, except those to the header of a loop. The successors of
a branch have no other predecessor and no phis. Constants belong to no block.

A node's representation says how its value is held. Widening is implicit: any number may be used where a float is
wanted, and anything where a tagged value is. Only narrowing takes a node, because only that can fail.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from jsengine.backend.workspace cimport PointerList, WordList, WordTable, Workspace
from jsengine.jit.graph.bytecode_map cimport Decoded
from jsengine.jit.graph.image cimport CodeImage, HeapImage
from jsengine.jit.graph.numbers_gen cimport AS_INT32, DO_CONSTANT, TYPE_CELL
from jsengine.jit.graph.rows cimport Field
from jsengine.jit.graph.tables_gen cimport OPERATIONS

cdef enum Likelihood:
    EITHER_WAY, LIKELY_TRUE, LIKELY_FALSE

cdef struct NodeList:
    Node** items
    uint32_t count
    uint32_t capacity

cdef struct BlockList:
    Block** items
    uint32_t count
    uint32_t capacity

# An instruction at which the code guesses. Failures are noted in that `byte` of its hints.
cdef struct Site:
    CodeImage* code
    uint32_t offset
    uint32_t byte
    WordList more_evidence
    # Where its evidence is among the unit's details, once written.
    uint32_t evidence
    uint32_t evidence_count

# One run of a function: the one being compiled, or one inlined into it at `caller_offset` of `caller`.
cdef struct Activation:
    CodeImage* code
    Activation* caller
    uint32_t caller_offset
    uint32_t depth

# Where a call is made, for the frames that it must link. If it is caught, a `failed` node follows it.
cdef struct Position:
    Activation* activation
    uint32_t offset
    bint is_caught

# Without an activation it is a native frame, whose `offset` says which (jit/exit_format.pxd).
cdef struct FrameOutline:
    FrameOutline* outer
    Activation* activation
    uint32_t offset
    WordList registers

# The interpreter frames that an exit rebuilds. `values` has a node for each register of each, the outermost first, and
# then the accumulator. An allocation among them that is in no block is made by the exit.
cdef struct FrameState:
    int kind
    FrameOutline* frame
    NodeList values
    Site* loop_site  # of the loop that checks were moved out of
    FrameState* made_before
    void* note

cdef struct Loop:
    Activation* activation
    Site* site
    # It holds on entry to the loop. NULL if guessing there has failed before.
    FrameState* entry_state
    Loop* outer
    BlockList blocks

# The last of `nodes` ends it. A loop is entered from the first predecessor of its header.
cdef struct Block:
    NodeList phis
    NodeList nodes
    BlockList predecessors
    BlockList successors
    Loop* loop  # of which it is the header
    Loop* innermost
    Block* dominator
    uint32_t index
    # Its number in a walk of the dominator tree, and how many blocks it dominates.
    uint32_t rank
    uint32_t dominated
    void* note

cdef struct Node:
    int op
    int rep
    int type
    int mark  # this and `note` belong to whichever pass is running
    void* note
    NodeList inputs
    int64_t data
    # Where the interpreter takes over if a check fails or a call throws.
    FrameState* state
    Site* site
    Position* position
    Node* after  # the check that makes a load or another check safe
    Block* block
    Node* replacement  # a better node, which users then adopt
    Node* made_before

cdef struct Graph:
    Workspace* space
    HeapImage* image
    Activation* root
    BlockList blocks
    # Where the code starts, if not at the function's entry.
    Decoded* entered_loop
    Decoded* resumed_suspend
    # The watchpoints that the code relies on, and a bit for each cell of the unit's table that it must keep alive.
    PointerList assumptions
    uint64_t* kept_cells
    # What each register of the root holds when the code is entered, or NULL. Exits need not pass those on.
    Node** initial
    Node* undefined
    Node* hole
    # The `after` of what is safe only because of a branch, and so must stay where it is.
    Node* pinned
    WordTable[5] constants
    WordTable addresses
    WordTable fields
    Node* last_node
    FrameState* last_state
    # The builder or a pass, how it adds a node, and where.
    void* emitter
    Node* (*add)(Graph* g, Node* node) noexcept nogil
    Block* block

# The regions that something may write.
cdef struct Writes:
    uint32_t fixed
    PointerList others

cdef NodeList room_for_nodes(Graph* g, size_t capacity) noexcept nogil
cdef NodeList copied_nodes(Graph* g, Node** items, size_t count) noexcept nogil
cdef void append_nodes(Graph* g, NodeList* nodes, Node** items, size_t count) noexcept nogil
cdef Node* new_graph_node(Graph* g, int op, NodeList inputs, int64_t data) noexcept nogil
cdef Node* emit_node(Graph* g, int op, NodeList inputs, int64_t data) noexcept nogil
cdef Node* emit1(Graph* g, int op, Node* operand) noexcept nogil
cdef Node* emit2(Graph* g, int op, Node* left, Node* right) noexcept nogil
cdef Node* emit3(Graph* g, int op, Node* first, Node* second, Node* third) noexcept nogil
cdef Node* emit_comparison(Graph* g, int op, Node* left, int relation, Node* right) noexcept nogil
cdef void clear_notes(Graph* g) noexcept nogil
cdef Node* int32_node(Graph* g, int32_t number) noexcept nogil
cdef Node* float_node(Graph* g, double number) noexcept nogil
cdef Node* bool_node(Graph* g, bint truth) noexcept nogil
cdef Node* word_node(Graph* g, uint64_t bits) noexcept nogil
# A word that points at native code, or into a cell or its bytecode.
cdef Node* address_node(Graph* g, const void* address) noexcept nogil
cdef bint is_address_node(Graph* g, Node* node) noexcept nogil
cdef int type_of_kind(int kind) noexcept nogil
cdef void keep_cell(Graph* g, const void* cell) noexcept nogil
# The constant for a Value of the image.
cdef Node* value_node(Graph* g, const void* bits) noexcept nogil
cdef double number_in(Node* constant) noexcept nogil
# Or those of a word.
cdef uint64_t tagged_bits(Node* constant) noexcept nogil
cdef Field* unique_field(Graph* g, Field field) noexcept nogil
cdef Field* word_field(Graph* g, const char* name, int32_t offset, uint64_t region, int type) noexcept nogil
cdef uint32_t fixed_regions_written(Node* node) noexcept nogil
cdef uint64_t region_read(Node* node) noexcept nogil
cdef Writes writes_of_loop(Graph* g, Loop* loop) noexcept nogil
cdef bint may_write(Writes* writes, uint64_t region) noexcept nogil
cdef Block* new_block(Graph* g) noexcept nogil
cdef void link_blocks(Graph* g, Block* block, Block* successor) noexcept nogil
cdef void insert_before_end(Graph* g, Block* block, Node* node) noexcept nogil
# Those that have been replaced, or now belong to another block or to none.
cdef void drop_unplaced(NodeList* nodes, Block* block) noexcept nogil
# One that can hold both. AS_VOID stands for no value yet.
cdef int joined_representation(int first, int second) noexcept nogil
cdef Node* add_phi(Graph* g, Block* block, NodeList sources) noexcept nogil
cdef Block* common_dominator(Block* one, Block* other) noexcept nogil
cdef bint is_in_loop(Block* block, Loop* loop) noexcept nogil
# Numbers them, and finds their dominators and the blocks of each loop.
cdef void analyze_blocks(Graph* g) noexcept nogil
cdef FrameState* new_frame_state(Graph* g, int kind, FrameOutline* frame, NodeList values) noexcept nogil
# Whether that value is one of the root's, which its frame has anyway.
cdef bint is_unchanged(Graph* g, FrameState* state, uint32_t index) noexcept nogil
cdef bint site_has_failed(Site* site) noexcept nogil
cdef bint has_loops(Graph* g) noexcept nogil


cdef inline Node* resolved(Node* node) noexcept nogil:
    while node.replacement != NULL:
        node = node.replacement
    return node


cdef inline void resolve_all(NodeList* nodes) noexcept nogil:
    cdef uint32_t index
    for index in range(nodes.count):
        nodes.items[index] = resolved(nodes.items[index])


cdef inline Node* input_of(Node* node, size_t index) noexcept nogil:
    return node.inputs.items[index]


cdef inline Node* last_of(NodeList* nodes) noexcept nogil:
    return nodes.items[nodes.count - 1]


cdef inline bint has_trait(int op, int traits) noexcept nogil:
    return OPERATIONS[op].traits & traits != 0


cdef inline Field* field_of(Node* access) noexcept nogil:
    return <Field*>access.data


cdef inline bint is_constant_int32(Node* node, int64_t number) noexcept nogil:
    return node.op == DO_CONSTANT and node.rep == AS_INT32 and node.data == number


cdef inline bint is_constant_cell(Node* node) noexcept nogil:
    return node.op == DO_CONSTANT and node.type & TYPE_CELL != 0


cdef inline bint dominates(Block* block, Block* other) noexcept nogil:
    return other.rank - block.rank < block.dominated


# These take `count` nodes.
cdef NodeList nodes_of(Graph* g, int count, ...) noexcept nogil
