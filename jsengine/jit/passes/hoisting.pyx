# cython: infer_types=True
"""This runs before value numbering, while each load still names the very check that it depends on."""

from jsengine.jit.graph.nodes cimport (
    Block, Graph, Loop, Node, Writes, dominates, drop_unplaced, has_trait, insert_before_end, is_in_loop, may_write,
    region_read, resolve_all, writes_of_loop,
)
from jsengine.jit.graph.numbers_gen cimport DO_CHECK_ASSUMPTIONS, IS_PURE, MAY_EXIT


cdef bint is_invariant(Graph* g, Node* node, Loop* loop, Writes* writes, bint runs_always) noexcept nogil:
    if not has_trait(node.op, IS_PURE) or node.after == g.pinned or may_write(writes, region_read(node)):
        return False
    if has_trait(node.op, MAY_EXIT) and loop.entry_state == NULL:
        return False
    if not runs_always and node.op != DO_CHECK_ASSUMPTIONS:
        return False
    if node.after != NULL and is_in_loop(node.after.block, loop):
        return False
    resolve_all(&node.inputs)
    for source in node.inputs.items[:node.inputs.count]:
        if is_in_loop(source.block, loop):
            return False
    return True


cdef void hoist_from(Graph* g, Block* header, Loop* loop) noexcept nogil:
    cdef Writes writes = writes_of_loop(g, loop)
    for block in loop.blocks.items[:loop.blocks.count]:
        runs_always = True
        for latch in header.predecessors.items[1:header.predecessors.count]:
            runs_always = runs_always and dominates(block, latch)
        for node in block.nodes.items[:block.nodes.count]:
            if is_invariant(g, node, loop, &writes, runs_always):
                insert_before_end(g, header.predecessors.items[0], node)
                if has_trait(node.op, MAY_EXIT):
                    node.state = loop.entry_state
                    node.state.loop_site = node.state.loop_site if node.op == DO_CHECK_ASSUMPTIONS else loop.site
        drop_unplaced(&block.nodes, block)


cdef void hoist_invariants(Graph* g) noexcept nogil:
    for index in range(<int>g.blocks.count - 1, -1, -1):
        header = g.blocks.items[index]
        if header.loop != NULL:
            hoist_from(g, header, header.loop)
