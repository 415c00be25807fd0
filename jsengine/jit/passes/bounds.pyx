# cython: infer_types=True
"""In `for (let i = 0; i < a.length; i++) a[i]` the increment is not checked, nor an index into a string or typed array.

A plain array may hold fewer items than its length. A value's `note` lists what it has been compared with.
"""

from jsengine.backend.low.ir cimport IS_BELOW, IS_GREATER, IS_LESS
from jsengine.backend.workspace cimport take_zeroed
from jsengine.jit.graph.nodes cimport (
    Block, Graph, Node, clear_notes, dominates, drop_unplaced, has_loops, input_of, is_constant_int32, last_of,
    resolve_all, resolved,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_INT32, DO_BRANCH, DO_CHECKED_ADD, DO_CHECKED_SUBTRACT, DO_COMPARE_INT32, DO_COMPARE_WORD, DO_CONSTANT,
    DO_EXACT_ADD, DO_EXACT_SUBTRACT, DO_GUARD, DO_PHI, DO_SIGN_EXTEND, DO_WORD_TO_INT32,
)
from jsengine.jit.graph.ranges cimport range_of

cdef enum:
    DEPTH = 4

# From that block on, the value is less than the other, or else greater.
cdef struct Bound:
    Bound* next
    Block* block
    Node* other
    bint is_less


cdef bint is_natural(Node* node, int depth) noexcept nogil:
    """Whether it is certainly not negative. A counter is not if it starts so and only grows, by induction."""
    node = resolved(node)
    if node.mark or (node.rep == AS_INT32 and range_of(node).low >= 0):
        return True
    if not depth or node.op not in (DO_PHI, DO_CHECKED_ADD, DO_EXACT_ADD):
        return False
    node.mark = holds = True
    for source in node.inputs.items[:node.inputs.count]:
        holds = holds and is_natural(source, depth - 1)
    node.mark = False
    return holds


cdef void add_bound(Graph* g, Node* value, Block* block, Node* other, bint is_less) noexcept nogil:
    bound = <Bound*>take_zeroed(g.space, sizeof(Bound))
    bound[0] = Bound(<Bound*>value.note, block, other, is_less)
    value.note = bound


cdef void learn_order(Graph* g, Block* block, Node* test, bint outcome) noexcept nogil:
    cdef int relation = test.data ^ (not outcome)
    if test.op == DO_COMPARE_INT32 and relation in (IS_LESS, IS_GREATER):
        left, right = resolved(input_of(test, 0)), resolved(input_of(test, 1))
        add_bound(g, left, block, right, relation == IS_LESS)
        add_bound(g, right, block, left, relation != IS_LESS)


cdef bint is_at_most(Node* limit, Node* length) noexcept nogil:
    if limit.op == DO_CONSTANT and length.op == DO_CONSTANT:
        return limit.data <= length.data
    return limit == length or (limit.op == DO_WORD_TO_INT32 and input_of(limit, 0) == length)


cdef bint has_bound(Node* value, Block* block, bint is_less, Node* length) noexcept nogil:
    """With a length, the bound must be within it."""
    bound = <Bound*>value.note
    while bound != NULL:
        if bound.is_less == is_less and dominates(bound.block, block):
            if length == NULL or is_at_most(bound.other, length):
                return True
        bound = bound.next
    return False


cdef void settle(Node* node) noexcept nogil:
    resolve_all(&node.inputs)
    if node.op in (DO_CHECKED_ADD, DO_CHECKED_SUBTRACT):
        amount = input_of(node, 1)
        if is_constant_int32(amount, 1) or is_constant_int32(amount, -1):
            if has_bound(input_of(node, 0), node.block, (amount.data == 1) == (node.op == DO_CHECKED_ADD), NULL):
                node.op, node.state = DO_EXACT_ADD if node.op == DO_CHECKED_ADD else DO_EXACT_SUBTRACT, NULL
    elif node.op == DO_GUARD and is_bounds_test(input_of(node, 0)):
        index, length = resolved(input_of(input_of(node, 0), 0)), resolved(input_of(input_of(node, 0), 1))
        index = resolved(input_of(index, 0)) if index.op == DO_SIGN_EXTEND else index
        if has_bound(index, node.block, True, length) and is_natural(index, DEPTH):
            node.block = NULL


cdef bint is_bounds_test(Node* test) noexcept nogil:
    return test.op in (DO_COMPARE_INT32, DO_COMPARE_WORD) and test.data == IS_BELOW


cdef void remove_settled_checks(Graph* g) noexcept nogil:
    if not has_loops(g):
        return
    clear_notes(g)
    for block in g.blocks.items[:g.blocks.count]:
        ways = block.predecessors
        if ways.count == 1 and last_of(&ways.items[0].nodes).op == DO_BRANCH:
            test = resolved(input_of(last_of(&ways.items[0].nodes), 0))
            learn_order(g, block, test, block == ways.items[0].successors.items[0])
        for node in block.nodes.items[:block.nodes.count]:
            settle(node)
        drop_unplaced(&block.nodes, block)
