"""The pipeline from a request to machine code.

JSENGINE_JIT_LOG is a list of what to print to standard error for each unit, separated by commas: `units`,
`graph` and `ir`.
"""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from jsengine.backend.llvm import machine_code
from jsengine.backend.perf_map import name_code
from jsengine.backend.worker import give_way
from jsengine.jit.building.entry import build_graph
from jsengine.jit.exits import unit_details
from jsengine.jit.graph import Graph, Unsupported, format_graph
from jsengine.jit.heap_image import HeapImage
from jsengine.jit.lowering import lower
from jsengine.jit.operations import POLL
from jsengine.jit.passes.allocations import simplify_allocations
from jsengine.jit.passes.dead_code import remove_dead_code
from jsengine.jit.passes.hoisting import hoist_invariants
from jsengine.jit.passes.phis import remove_redundant_phis, select_representations
from jsengine.jit.passes.unreachable import remove_unreachable
from jsengine.jit.passes.value_numbering import number_values

LOGGED = frozenset(os.environ.get("JSENGINE_JIT_LOG", "").split(","))
# With this few nodes, LLVM's fixed costs outweigh the difference.
ALWAYS_THOROUGH = 40


@dataclass(frozen=True)
class Compiled:
    name: str
    code: bytes
    details: bytes

    def announce(self, address: int) -> None:
        name_code(address, len(self.code), f"js:{self.name}")


def _settle_allocations(graph: Graph) -> None:
    if simplify_allocations(graph):
        number_values(graph)


def _choose_effort(graph: Graph) -> None:
    """Code that was generated quickly is compiled again if it stays hot, and its loops must be able to leave then."""
    size, request = sum(len(block.nodes) for block in graph.blocks), graph.image.request
    if not request.thorough and (size > ALWAYS_THOROUGH or request.eager):
        graph.quick_size = size
        return
    for node in graph.nodes():
        if node.op is POLL:
            node.state = None


PASSES: tuple[Callable[[Graph], None], ...] = (
    remove_redundant_phis,
    select_representations,
    hoist_invariants,
    number_values,
    remove_unreachable,
    _choose_effort,
    _settle_allocations,
    remove_dead_code,
)


def log(topic: str, text: Callable[[], str]) -> None:
    if topic in LOGGED:
        print(text(), file=sys.stderr)


def optimized_graph(image: HeapImage) -> Graph:
    graph = build_graph(image)
    for run_pass in PASSES:
        give_way()
        run_pass(graph)
    return graph


def compile_request(request: bytes) -> Compiled | None:
    started = time.thread_time()
    image = HeapImage(request)
    code = image.root_code
    name = code.name if image.loop_offset is None else f"{code.name}@{image.loop_offset}"
    try:
        graph = optimized_graph(image)
        log("graph", lambda: format_graph(graph))
        text, exits = lower(graph)
    except Unsupported as reason:
        log("units", f"{name}: refused, {reason}".__str__)
        return None
    log("ir", lambda: text)
    written = time.thread_time()
    compiled = Compiled(name, machine_code(text, thorough=not graph.quick_size), unit_details(graph, exits))
    log(
        "units",
        lambda: (
            f"{name}: attempt {image.request.attempts + 1}, {'quick' if graph.quick_size else 'thorough'}, "
            f"{code.length} units, {text.count(chr(10))} lines of IR, "
            f"{len(exits)} exits, {len(compiled.code)} bytes, {(written - started) * 1e3:.1f} ms and "
            f"{(time.thread_time() - written) * 1e3:.1f} ms in LLVM"
        ),
    )
    return compiled
