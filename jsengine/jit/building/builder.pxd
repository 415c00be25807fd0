"""The state of building a graph.

Where control cannot be, the graph has no current block. Nodes that are made then go nowhere, so a translator need not
ask after each check whether it has failed for certain.
"""

from libc.stdint cimport int32_t, uint32_t

from jsengine.backend.workspace cimport PointerList, WordList, WordTable
from jsengine.bytecode.constants_gen cimport HINT_DEOPTIMIZED
from jsengine.heap.core_cells_gen cimport Code, Value
from jsengine.jit.graph.bytecode_map cimport ACCUMULATOR, Decoded
from jsengine.jit.graph.image cimport CodeImage
from jsengine.jit.graph.nodes cimport Activation, Block, FrameOutline, FrameState, Graph, Node, NodeList

# A place in the bytecode since which nothing observable has happened. All checks up to the next effect share its exit,
# and the interpreter repeats the work in between. Most are never needed, so the state is made on demand.
cdef struct Checkpoint:
    Walk* walk
    Decoded* instruction
    Node** registers
    FrameState* state

# A list that is only ever extended at its head, so that paths can share it. The first entry for a node counts.
cdef struct KnownShapes:
    KnownShapes* next
    Node* node
    PointerList shapes
    Node* proof  # the `after` for whatever relies on it

cdef struct Edge:
    Edge* next
    Block* block
    Node** values
    Checkpoint* checkpoint
    KnownShapes* shapes
    Node* after

# The edges that lead to a place further on. Their blocks stay open until it is bound.
cdef struct Label:
    Edge* first
    Edge* last

cdef struct Fork:
    Label yes
    Label no

# Ways to one result, of which the first is taken whose requirements hold.
cdef struct Choice:
    int ways_left
    bint has_begun
    int likelihood  # that a requirement holds
    Label following
    Label done
    Choice* outer

# Where an exception goes: to the interpreter, to a handler that is being compiled, or with neither, out of the unit.
cdef struct Catcher:
    FrameState* state
    Walk* walk
    Decoded* handler

cdef struct OpenLoop:
    Block* header
    WordList changing

# The state of the walk through one activation.
cdef struct Walk:
    Activation* activation
    CodeImage* code
    Node** registers
    uint32_t register_count
    # The frames around this one, as an exit would rebuild them, and where an exception goes that this does not catch.
    FrameOutline* outer_frame
    NodeList outer_values
    Catcher outer_catcher
    # The function and `this` of each inlined activation, down to this one.
    NodeList inlined
    Label* labels  # this and the next by the instruction's number
    OpenLoop** loops
    Label returns
    # Of a coroutine that is resumed: where, what its registers held then or else NULL, and if inlined, its yields.
    Decoded* resumed
    Node** initial
    Label yields
    int loop_depth
    FrameState* last_throw

# What the builder knows of a node, as its `note`.
cdef struct Origin:
    # The checkpoint since which the cell was made. The interpreter would make it anew, so storing in it is no effect.
    Checkpoint* born_in
    Code* closure_of
    bint is_unmapped_arguments
    Node* enumerator  # whose current key it is
    # The elements of an arguments object or an array without holes, while nothing has been done with it.
    NodeList elements
    uint32_t untouched_in

cdef struct Builder:
    Walk* walk
    Decoded* instruction
    Checkpoint* checkpoint
    KnownShapes* shapes
    Node* after  # the last check of the current instruction
    Choice* fallback  # where `require` goes when it fails, if not to the interpreter
    uint32_t size
    uint32_t inlined_units
    uint32_t root_offset
    uint32_t epoch  # a loop's header starts another
    # A callee that the current instruction has found to be a closure of that Code.
    Node* checked_closure
    Code* checked_code
    WordTable sites

cdef struct Invocation:
    Node* callee
    Node* this
    Node* new_target
    NodeList arguments

# What has to be finished after an inlined call, and is no bytecode. See jit/exit_format.pxd.
cdef struct NativeFrame:
    uint32_t offset
    NodeList words

# Gives the result, or NULL before it has added anything if the call is not of a form that it handles.
ctypedef Node* (*Inliner)(Graph* g, Invocation* call) noexcept nogil


cdef inline Builder* builder_of(Graph* g) noexcept nogil:
    return <Builder*>g.emitter


cdef inline bint is_reachable(Graph* g) noexcept nogil:
    return g.block != NULL


cdef inline CodeImage* current_code(Graph* g) noexcept nogil:
    return builder_of(g).walk.code


cdef inline Node** registers_of(Graph* g) noexcept nogil:
    return builder_of(g).walk.registers


cdef inline Node* accumulator(Graph* g) noexcept nogil:
    return registers_of(g)[<int>ACCUMULATOR]


cdef inline int current_opcode(Graph* g) noexcept nogil:
    return builder_of(g).instruction.opcode


cdef inline int32_t operand_at(Graph* g, int index) noexcept nogil:
    return builder_of(g).instruction.operands[index]


cdef inline Node* read_operand(Graph* g, int index) noexcept nogil:
    return registers_of(g)[operand_at(g, index)]


cdef inline Value feedback_at(Graph* g, int slot) noexcept nogil:
    return current_code(g).feedback[slot]


cdef inline int hints_at(Graph* g, int byte) noexcept nogil:
    return current_code(g).hints[builder_of(g).instruction.offset + byte]


cdef inline bint is_cautious(Graph* g) noexcept nogil:
    """Whether a guess here has failed in a way that feedback does not show."""
    return hints_at(g, 0) & HINT_DEOPTIMIZED != 0


cdef inline Node* argument_of(Invocation* call, size_t index) noexcept nogil:
    return call.arguments.items[index]
