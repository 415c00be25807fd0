"""For the test mode JSENGINE_FORCE_DEOPT: now and then, each exit is taken although its check would have passed."""

from jsengine.jit import operations as ops
from jsengine.jit.graph import Graph, Node


def force_exits(graph: Graph) -> None:
    for block in graph.blocks if graph.image.request.forces_exits else ():
        nodes, block.nodes, last_state = block.nodes, [], None
        for node in nodes:
            if node.state and node.state is not last_state and (node.op.exits or node.op is ops.POLL):
                forced = Node(ops.FORCED_EXIT, [])
                forced.block, forced.state = block, node.state
                block.nodes.append(forced)
                last_state = node.state
            block.nodes.append(node)
