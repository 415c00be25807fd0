# cython: infer_types=True
"""There is one such exit before each run of checks that share a state."""

from jsengine.backend.workspace cimport append_to
from jsengine.jit.graph.nodes cimport FrameState, Graph, has_trait, new_graph_node, room_for_nodes
from jsengine.jit.graph.numbers_gen cimport DO_FORCED_EXIT, DO_POLL, MAY_EXIT


cdef void force_exits(Graph* g) noexcept nogil:
    cdef FrameState* last_state
    for block in g.blocks.items[:g.blocks.count]:
        nodes, last_state = block.nodes, NULL
        block.nodes = room_for_nodes(g, nodes.count)
        for node in nodes.items[:nodes.count]:
            if node.state != NULL and node.state != last_state and (has_trait(node.op, MAY_EXIT) or node.op == DO_POLL):
                forced = new_graph_node(g, DO_FORCED_EXIT, room_for_nodes(g, 0), 0)
                forced.block, forced.state, last_state = block, node.state, node.state
                append_to(g.space, &block.nodes, forced)
            append_to(g.space, &block.nodes, node)
