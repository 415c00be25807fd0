"""Moves out of a loop what every turn would compute alike, checks included.

This runs before value numbering, while each load still names the very check that it depends on.
"""

from jsengine.jit import operations as ops
from jsengine.jit.graph import PINNED, Block, Graph, Loop, Node, resolve_all


def hoist_invariants(graph: Graph) -> None:
    for header in reversed(graph.blocks):
        if header.loop:
            _hoist(header, header.loop)


def _hoist(header: Block, loop: Loop) -> None:
    preheader, *latches = header.predecessors
    inside, written = set(loop.blocks), loop.writes()

    def is_invariant(node: Node, runs_always: bool) -> bool:
        op = node.op
        if not op.pure or node.after is PINNED or (op.exits and loop.entry_state is None):
            return False
        if not runs_always and op is not ops.CHECK_ASSUMPTIONS:
            return False
        region = node.data.region if op is ops.LOAD else op.reads
        if region is not None and (region in written or ops.EVERYTHING in written):
            return False
        if node.after is not None and node.after.block in inside:
            return False
        resolve_all(node.inputs)
        return not any(source.block in inside for source in node.inputs)

    for block in loop.blocks:
        runs_always = all(map(block.dominates, latches))
        staying = []
        for node in block.nodes:
            if not is_invariant(node, runs_always):
                staying.append(node)
                continue
            preheader.insert_before_end(node)
            if node.op.exits and loop.entry_state:
                node.state = loop.entry_state
                if node.op is not ops.CHECK_ASSUMPTIONS:
                    node.state.loop_site = loop.site
        block.nodes = staying
