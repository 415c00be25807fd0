"""The state of lowering, and nodes in the representations that their users want."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.backend.low.ir cimport LowBlock, LowExit, LowFunction, LowValue
from jsengine.backend.workspace cimport PointerList
from jsengine.jit.graph.nodes cimport Activation, Block, Graph, Node
from jsengine.jit.graph.rows cimport Field

# A node's `note`.
cdef struct Lowered:
    LowValue* value
    LowValue* status  # of a call, as it was returned
    # A test is computed where it is used, unless it `is_given`. If an exit needs it, it `is_saved` where it stands too.
    bint is_given
    bint is_saved
    # Other representations, made in the block `converted_in`.
    Block* converted_in
    (LowValue*)[4] conversions
    LowValue* wide  # in a bulk loop, a linear node as 64 bits
    size_t room  # that an allocation takes, for itself and those that follow it
    # Its number among the values of the exit that was last described.
    void* numbered_in
    uint32_t number

# The innermost activation whose record is filled in, as those around it are, and the depth of `vm.frame`.
cdef struct Links:
    Activation* filled
    int current

cdef enum:
    NOT_LINKED = -1
    LINKS_UNKNOWN = -2

# A block's `note`.
cdef struct LoweredBlock:
    LowBlock* block
    Links links  # at its end

cdef struct Lowering:
    Graph* graph
    LowFunction* function
    Node* node
    LowValue* vm
    LowValue* base
    int conditional_depth  # what is made meanwhile is made on some paths only
    bint has_raw_floats
    bint links_frames
    bint may_collect
    Links links
    LowValue* last_cell
    size_t last_cell_bytes
    PointerList states
    PointerList exits
    LowExit* unwinding
    PointerList bulk_loops
    # Offsets in the function's area.
    int32_t arguments
    int32_t records
    int32_t next_keeper
    int32_t list
    # In a bulk loop's function, a check that fails goes to `refusal`, or in a turn sets `failure`.
    LowBlock* refusal
    LowValue* failure

cdef Lowered* lowered(Lowering* l, Node* node) noexcept nogil
cdef LoweredBlock* lowered_block(Block* block) noexcept nogil
cdef int low_type(int rep) noexcept nogil
cdef LowValue* bits_of_float(LowFunction* f, LowValue* number) noexcept nogil
cdef LowValue* float_of(LowFunction* f, LowValue* integer) noexcept nogil
cdef LowValue* value_as(Lowering* l, Node* node, int rep) noexcept nogil
# As the table of operations wants it.
cdef LowValue* operand_value(Lowering* l, Node* node, int index) noexcept nogil
cdef LowValue* tagged_input(Lowering* l, Node* node, int index) noexcept nogil
cdef LowValue* load_at(Lowering* l, Field* field, LowValue* base) noexcept nogil
# A value that other paths will assign too.
cdef LowValue* variable_from(LowFunction* f, LowValue* first) noexcept nogil
cdef void finish_with(LowFunction* f, LowValue* result, LowValue* value, LowBlock* done) noexcept nogil
cdef void reserve_list(Lowering* l, size_t words) noexcept nogil
