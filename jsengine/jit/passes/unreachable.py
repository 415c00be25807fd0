"""Turns decided branches into jumps, drops the blocks that nothing reaches, and joins blocks that form a line."""

from jsengine.jit import operations as ops
from jsengine.jit.graph import Block, Graph, Node
from jsengine.jit.passes.phis import remove_redundant_phis


def remove_unreachable(graph: Graph) -> bool:
    """True if any block was unreachable."""
    reached: list[Block] = []
    for block in graph.blocks:
        if reached and all(other.index >= block.index for other in block.predecessors):
            _cut_edges(block, keep=None)
            continue
        reached.append(block)
        end = block.nodes[-1]
        if end.op is ops.BRANCH and (truth := end.inputs[0].resolved()).op is ops.CONSTANT:
            _cut_edges(block, keep=block.successors[not truth.data])
            block.nodes[-1] = Node(ops.JUMP, [])
            block.nodes[-1].block = block
    dropped = len(reached) < len(graph.blocks)
    graph.blocks = reached
    remove_redundant_phis(graph)
    graph.blocks = [block for block in reached if not _join_to_predecessor(block)]
    graph.analyze()
    return dropped


def _cut_edges(block: Block, keep: Block | None) -> None:
    for successor in block.successors:
        if successor is not keep:
            index = successor.predecessors.index(block)
            del successor.predecessors[index]
            for phi in successor.phis:
                del phi.inputs[index]
    block.successors = [keep] if keep else []


def _join_to_predecessor(block: Block) -> bool:
    if len(block.predecessors) != 1 or block.predecessors[0].nodes[-1].op is not ops.JUMP:
        return False
    earlier = block.predecessors[0]
    for node in block.nodes:
        node.block = earlier
    earlier.nodes[-1:] = block.nodes
    earlier.successors = block.successors
    for successor in block.successors:
        successor.predecessors[successor.predecessors.index(block)] = earlier
    return True
