"""The pipeline from a request to machine code.

JSENGINE_JIT_LOG is a list of what to print to standard error for each unit, separated by commas: `units`, `exits`,
`graph` and `ir`.
"""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

from jsengine.backend.llvm import machine_code
from jsengine.backend.perf_map import name_code
from jsengine.backend.worker import give_way
from jsengine.jit.building.entry import build_graph
from jsengine.jit.exits import Exit, unit_details
from jsengine.jit.graph import Graph, Unsupported, format_graph
from jsengine.jit.heap_image import HeapImage
from jsengine.jit.lowering import lower
from jsengine.jit.operations import ALLOCATE, POLL
from jsengine.jit.passes.allocations import delay_allocations
from jsengine.jit.passes.bounds import remove_settled_checks
from jsengine.jit.passes.bulk_loops import add_bulk_loops
from jsengine.jit.passes.dead_code import remove_dead_code
from jsengine.jit.passes.escapes import replace_unshared_cells
from jsengine.jit.passes.forced_exits import force_exits
from jsengine.jit.passes.hoisting import hoist_invariants
from jsengine.jit.passes.hole_checks import remove_implied_hole_checks
from jsengine.jit.passes.phis import remove_redundant_phis, select_representations
from jsengine.jit.passes.unreachable import remove_unreachable
from jsengine.jit.passes.unsigned_phis import hold_unsigned_as_bits
from jsengine.jit.passes.value_numbering import number_values
from jsengine.jit.verifier import verify

LOGGED = frozenset(os.environ.get("JSENGINE_JIT_LOG", "").split(","))
# An object may hold another, which is seen to be needless only when the first has gone.
ALLOCATION_ROUNDS = 4
# While exits are logged: the sites of each exit of each unit.
_GUESSES: dict[int, list[str]] = {}


@dataclass(frozen=True)
class Compiled:
    name: str
    code: bytes
    details: bytes

    def announce(self, address: int) -> None:
        name_code(address, len(self.code), f"js:{self.name}")


def _settle_allocations(graph: Graph) -> None:
    if not any(node.op is ALLOCATE for node in graph.nodes()):
        return
    changed = delay_allocations(graph)
    for _ in range(ALLOCATION_ROUNDS):
        if not (replace_unshared_cells(graph) or changed):
            return
        remove_redundant_phis(graph)
        select_representations(graph)
        hold_unsigned_as_bits(graph)
        number_values(graph)
        changed = remove_unreachable(graph)


def _choose_effort(graph: Graph) -> None:
    """Code that was generated quickly is compiled again if it stays hot, and its loops must be able to leave then."""
    if not graph.image.request.thorough:
        graph.quick_size = sum(len(block.nodes) for block in graph.blocks)
        return
    for node in graph.nodes():
        if node.op is POLL:
            node.state = None


PASSES: tuple[Callable[[Graph], object], ...] = (
    remove_redundant_phis,
    select_representations,
    hold_unsigned_as_bits,
    hoist_invariants,
    number_values,
    remove_unreachable,
    _choose_effort,
    _settle_allocations,
    remove_settled_checks,
    remove_implied_hole_checks,
    remove_dead_code,
    add_bulk_loops,
    force_exits,
)


def log(topic: str, text: Callable[[], str]) -> None:
    if topic in LOGGED:
        print(text(), file=sys.stderr)


def _log_failed_guesses(request: SimpleNamespace, exits: list[Exit]) -> None:
    _GUESSES[request.unit] = [", ".join(map(str, each.sites)) for each in exits]
    if not request.thorough and (previous := _GUESSES.pop(request.previous, None)):
        print(f"compiling again after exits from: {previous[request.worst_exit]}", file=sys.stderr)


def optimized_graph(image: HeapImage) -> Graph:
    graph = build_graph(image)
    for run_pass in PASSES:
        give_way()
        run_pass(graph)
        if image.request.eager:
            verify(graph)
    return graph


def compile_request(request: bytes) -> Compiled | None:
    started = time.thread_time()
    image = HeapImage(request)
    code = image.root_code
    start = image.resumed_offset if image.loop_offset is None else image.loop_offset
    name = code.name if start is None else f"{code.name}@{start}"
    try:
        graph = optimized_graph(image)
        log("graph", lambda: format_graph(graph))
        text, bulk_text, exits = lower(graph)
    except Unsupported as reason:
        log("units", f"{name}: refused, {reason}".__str__)
        return None
    log("ir", lambda: text + bulk_text)
    if "exits" in LOGGED:
        _log_failed_guesses(image.request, exits)
    graph.dismantle()
    written = time.thread_time()
    compiled = Compiled(name, machine_code(text, not graph.quick_size, bulk_text), unit_details(graph, exits))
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
