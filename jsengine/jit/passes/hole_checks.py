"""Drops the check that a value is not the hole where a stronger check of it follows, with the same exit."""

from jsengine.jit import operations as ops
from jsengine.jit.graph import FrameState, Graph, Node

NUMBER_CHECKS = (ops.TO_INT32, ops.TO_FLOAT, ops.TRUNCATE)


def remove_implied_hole_checks(graph: Graph) -> None:
    for block in graph.blocks:
        waiting: dict[tuple[Node, FrameState | None], Node] = {}
        implied = set()
        for node in block.nodes:
            checked = None
            if node.op is ops.GUARD:
                test = node.inputs[0]
                if test.op is ops.COMPARE_WORD and test.data == "ne" and test.inputs[1] is graph.hole:
                    waiting[test.inputs[0], node.state] = node
                elif test.op is ops.IS_CELL:
                    checked = test.inputs[0]
            elif node.op in NUMBER_CHECKS:
                checked = node.inputs[0]
            elif node.op.kept:
                # Whatever else must happen may be given the value.
                waiting = {}
            if checked and node.state and (weaker := waiting.pop((checked, node.state), None)):
                implied.add(weaker)
                node.state.implied_sites.append(weaker.site)
        if implied:
            block.nodes = [node for node in block.nodes if node not in implied]
