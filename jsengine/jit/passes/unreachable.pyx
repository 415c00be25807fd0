# cython: infer_types=True
"""A block is reached if an edge from an earlier one is left."""

from jsengine.backend.workspace cimport append_to, position_in, remove_at
from jsengine.jit.graph.nodes cimport Block, Graph, analyze_blocks, input_of, last_of, resolved
from jsengine.jit.graph.numbers_gen cimport DO_BRANCH, DO_CONSTANT, DO_JUMP
from jsengine.jit.passes.phis cimport remove_redundant_phis


cdef void cut_edges(Block* block, Block* kept) noexcept nogil:
    for successor in block.successors.items[:block.successors.count]:
        if successor != kept:
            index = position_in(&successor.predecessors, block)
            remove_at(&successor.predecessors, index)
            for phi in successor.phis.items[:successor.phis.count]:
                remove_at(&phi.inputs, index)
    block.successors.count = kept != NULL
    if kept != NULL:
        block.successors.items[0] = kept


cdef bint join_to_predecessor(Graph* g, Block* block) noexcept nogil:
    if block.predecessors.count != 1 or last_of(&block.predecessors.items[0].nodes).op != DO_JUMP:
        return False
    earlier = block.predecessors.items[0]
    earlier.nodes.count -= 1
    for node in block.nodes.items[:block.nodes.count]:
        node.block = earlier
        append_to(g.space, &earlier.nodes, node)
    earlier.successors = block.successors
    for successor in block.successors.items[:block.successors.count]:
        successor.predecessors.items[position_in(&successor.predecessors, block)] = earlier
    return True


cdef bint remove_unreachable(Graph* g) noexcept nogil:
    blocks = g.blocks
    g.blocks.count = 0
    for block in blocks.items[:blocks.count]:
        if block.index and (block.predecessors.count == 0 or block.predecessors.items[0].index >= block.index):
            cut_edges(block, NULL)
            continue
        append_to(g.space, &g.blocks, block)
        end = last_of(&block.nodes)
        if end.op == DO_BRANCH and resolved(input_of(end, 0)).op == DO_CONSTANT:
            cut_edges(block, block.successors.items[1 - resolved(input_of(end, 0)).data])
            end.op, end.inputs.count = DO_JUMP, 0
    cdef bint has_dropped = g.blocks.count < blocks.count
    remove_redundant_phis(g)
    blocks = g.blocks
    g.blocks.count = 0
    for block in blocks.items[:blocks.count]:
        if not join_to_predecessor(g, block):
            append_to(g.space, &g.blocks, block)
    analyze_blocks(g)
    return has_dropped
