"""The verifier notices a graph that a pass has damaged."""

import pytest

import jsengine
from jsengine.inspector.functions import optimizer_request
from jsengine.jit import operations as ops
from jsengine.jit.compiler import optimized_graph
from jsengine.jit.heap_image import HeapImage
from jsengine.jit.verifier import BrokenGraph, verify


def first(graph, op):
    return next(node for node in graph.nodes() if node.op is op)


def drop_node(graph):
    node = first(graph, ops.FLOAT_MULTIPLY)
    node.block.nodes.remove(node)


def use_too_early(graph):
    first(graph, ops.FLOAT_MULTIPLY).inputs[0] = first(graph, ops.FLOAT_ADD)


def use_without_unboxing(graph):
    first(graph, ops.FLOAT_MULTIPLY).inputs[0] = first(graph, ops.PARAMETER)


DAMAGES = {
    "is in no block": drop_node,
    "is not dominated": use_too_early,
    "wants f": use_without_unboxing,
    "wrong number of inputs": lambda graph: first(graph, ops.PHI).inputs.pop(),
    "has no exit": lambda graph: setattr(first(graph, ops.TO_INT32), "state", None),
    "ends badly": lambda graph: graph.blocks[0].nodes.pop(),
}


@pytest.mark.parametrize("complaint", DAMAGES)
def test_damage_is_found(complaint):
    with jsengine.Context() as js:
        function = js.eval("n => { let sum = 0; for (let i = 0; i < n; i++) sum += i * 0.5; return sum }")
        assert function(4) == 3
        graph = optimized_graph(HeapImage(optimizer_request(function)[0]))
    verify(graph)
    DAMAGES[complaint](graph)
    with pytest.raises(BrokenGraph, match=complaint):
        verify(graph)
