"""Listings of what the optimizer would make of a function, given its feedback so far. Nothing is installed."""

from typing import TYPE_CHECKING

from jsengine.inspector.functions import optimizer_request

if TYPE_CHECKING:
    from jsengine.jit.graph import Graph


def _optimized(function: object) -> "Graph":
    from jsengine.jit.compiler import optimized_graph
    from jsengine.jit.heap_image import HeapImage

    return optimized_graph(HeapImage(optimizer_request(function)))


def graph(function: object) -> str:
    """Its graph, after all the passes."""
    from jsengine.jit.graph import format_graph

    return format_graph(_optimized(function))


def ir(function: object) -> str:
    """Its LLVM IR."""
    from jsengine.jit.lowering import lower

    return lower(_optimized(function)).text


def assembly(function: object) -> str:
    """Its machine code."""
    from jsengine.backend.llvm import assembly_listing

    return assembly_listing(ir(function))
