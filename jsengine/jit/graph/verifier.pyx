# cython: infer_types=True
"""A node's `mark` is its position in its block, from 1 on."""

from libc.stdint cimport uint32_t

from jsengine.backend.workspace cimport TextBuffer, position_in, write_text
from jsengine.jit.graph.image cimport report_fault
from jsengine.jit.graph.listing cimport write_graph
from jsengine.jit.graph.nodes cimport (
    Block, Graph, Node, clear_notes, dominates, field_of, has_trait, input_of, is_unchanged, last_of, resolved,
)
from jsengine.jit.graph.numbers_gen cimport (
    AS_FLOAT, AS_INT32, AS_TAGGED, AS_VOID, AS_WORD, DO_ALLOCATE, DO_CONSTANT, DO_FAILED, DO_JUMP, DO_LOAD, DO_OFFSET,
    DO_STORE, ENDS_BLOCK, MAY_EXIT,
)
from jsengine.jit.graph.tables_gen cimport OPERATIONS


cdef void demand(Graph* g, bint truth, Node* node, const char* rule) noexcept nogil:
    cdef TextBuffer text = TextBuffer(NULL, 0, 0)
    if not truth:
        write_graph(g, &text)
        write_text(g.space, &text, "jsengine: the graph is broken at %s: %s", OPERATIONS[node.op].name, rule)
        report_fault(g.image, text.data)


cdef int wanted_representation(Node* node, uint32_t index) noexcept nogil:
    if node.op == DO_STORE and index == node.inputs.count - 1:
        return field_of(node).rep
    if node.op in (DO_LOAD, DO_STORE) and index == 1:
        return AS_INT32
    return OPERATIONS[node.op].operands >> index * 8 & 0xFF if index < 4 else <int>AS_TAGGED


cdef void verify_use(Graph* g, Node* source, int rep, Node* user) noexcept nogil:
    cdef bint is_before
    source = resolved(source)
    cdef bint fits = rep in (AS_TAGGED, AS_WORD) or source.rep == rep or (rep == AS_FLOAT and source.rep == AS_INT32)
    demand(g, fits, user, "an input is held in another way")
    demand(g, source.rep != AS_VOID or user.op == DO_FAILED, user, "an input gives nothing")
    if source.op != DO_CONSTANT:
        demand(g, source.mark != 0, user, "an input is in no block")
        is_before = source.mark < user.mark if source.block == user.block else dominates(source.block, user.block)
        demand(g, is_before, user, "an input does not dominate it")


cdef void verify_saved(Graph* g, Node* value, Node* user) noexcept nogil:
    value = resolved(value)
    if value.block != NULL or value.op not in (DO_ALLOCATE, DO_OFFSET):
        verify_use(g, value, value.rep, user)
    elif value.note != user:
        value.note = user
        for word in value.inputs.items[:value.inputs.count]:
            verify_saved(g, word, user)


cdef void verify_edges(Graph* g, Block* block) noexcept nogil:
    cdef bint is_own
    cdef bint is_back_edge
    end = last_of(&block.nodes)
    for predecessor in block.predecessors.items[:block.predecessors.count]:
        demand(g, position_in(&predecessor.successors, block) >= 0, end, "a predecessor leads elsewhere")
    for successor in block.successors.items[:block.successors.count]:
        demand(g, position_in(&successor.predecessors, block) >= 0, end, "a successor does not know its block")
        is_back_edge = successor.loop != NULL and dominates(successor, block)
        demand(g, successor.index > block.index or is_back_edge, end, "an edge goes backwards to no loop")
        is_own = successor.predecessors.count == 1 and successor.phis.count == 0
        demand(g, end.op == DO_JUMP or is_own, end, "a branch leads to a merge")


cdef void verify_nodes(Graph* g, Block* block) noexcept nogil:
    for phi in block.phis.items[:block.phis.count]:
        demand(g, phi.inputs.count == block.predecessors.count, phi, "it has the wrong number of inputs")
        for index in range(phi.inputs.count):
            verify_use(g, input_of(phi, index), phi.rep, last_of(&block.predecessors.items[index].nodes))
    for node in block.nodes.items[:block.nodes.count]:
        demand(g, node.block == block and node.replacement == NULL, node, "it does not belong in its block")
        demand(g, has_trait(node.op, ENDS_BLOCK) == (node == last_of(&block.nodes)), node, "its block ends badly")
        demand(g, node.state != NULL or not has_trait(node.op, MAY_EXIT), node, "it has no exit")
        for index in range(node.inputs.count):
            verify_use(g, input_of(node, index), wanted_representation(node, index), node)
        for index in range(node.state.values.count if node.state != NULL else 0):
            if not is_unchanged(g, node.state, index):
                verify_saved(g, node.state.values.items[index], node)


cdef void verify_graph(Graph* g) noexcept nogil:
    clear_notes(g)
    for block in g.blocks.items[:g.blocks.count]:
        for phi in block.phis.items[:block.phis.count]:
            phi.mark = 1
        for index in range(block.nodes.count):
            block.nodes.items[index].mark = index + 2
    for block in g.blocks.items[:g.blocks.count]:
        verify_edges(g, block)
        verify_nodes(g, block)
