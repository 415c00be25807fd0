"""Holds a variable that is always a uint32, such as a hash, as its 32 bits and not as a float."""

from jsengine.jit import operations as ops
from jsengine.jit.graph import Graph, Node, add_phi, resolve_all, wrap_int32
from jsengine.jit.operations import CONSTANT, FLOAT, INT
from jsengine.jit.ranges import range_of

UINT32_MAX = 0xFFFFFFFF


def _bits_of(graph: Graph, value: Node) -> Node | None:
    """If it is certainly a uint32."""
    if value.op is ops.UNSIGNED_TO_FLOAT:
        return value.inputs[0]
    if value.op is CONSTANT and value.rep == FLOAT:
        is_unsigned = 0 < value.data <= UINT32_MAX and value.data.is_integer()
        return graph.int32(wrap_int32(int(value.data))) if is_unsigned else None
    return value if value.rep == INT and range_of(value)[0] >= 0 else None


def hold_unsigned_as_bits(graph: Graph) -> None:
    phis = [phi for block in graph.blocks for phi in block.phis if phi.rep == FLOAT]
    if not phis:
        return
    for node in graph.nodes():
        resolve_all(node.inputs)
    for phi in phis:
        resolve_all(phi.inputs)
    unsigned = set(phis)
    while others := {
        phi for phi in unsigned if not all(source in unsigned or _bits_of(graph, source) for source in phi.inputs)
    }:
        unsigned -= others
    bits = {phi: add_phi(phi.block, []) for phi in phis if phi in unsigned and phi.block}
    for phi, narrow in bits.items():
        assert phi.block
        narrow.inputs = [bits.get(source) or _bits_of(graph, source) or source for source in phi.inputs]
        narrow.rep, narrow.type = INT, phi.type
        phi.replacement = Node(ops.UNSIGNED_TO_FLOAT, [narrow])
        phi.replacement.block = phi.block
        phi.block.phis.remove(phi)
        phi.block.nodes.insert(0, phi.replacement)
