"""Describes a unit's exits to the deoptimizer, in the format of jit/exit_format.pxd."""

from array import array
from itertools import accumulate, chain

from jsengine.jit import operations as ops
from jsengine.jit.graph import FrameState, Graph, Node, Unsupported, constant_bits
from jsengine.jit.heap_image import Site
from jsengine.jit.native import K
from jsengine.tables.abi.structs import EXIT_HEADER, UNIT_DETAILS

PASSING = {ops.INT: K.PASSED_INT32, ops.FLOAT: K.PASSED_FLOAT, ops.BOOL: K.PASSED_BOOLEAN}
# The deoptimizer keeps an exit's values on the native stack.
MOST_VALUES = 2000


class Exit:
    """`passed` are the nodes that the code must hand over."""

    def __init__(self, graph: Graph, state: FrameState, sites: list[Site]) -> None:
        self.graph, self.sites = graph, sites
        self.passed: list[Node] = []
        self._numbers: dict[Node, int] = {}
        self._recipes: list[int] = []
        frames = self._frames(state)
        if len(self._numbers) > MOST_VALUES:
            raise Unsupported("too many live values")
        evidence = [item for site in sites for item in site.evidence()]
        suspects = _suspects(state, sites)
        head = EXIT_HEADER.words(
            failures=0,
            kind=state.kind,
            evidence_count=len(evidence),
            suspect_count=len(suspects),
            value_count=len(self._numbers),
            frame_count=len(state.frames),
        )
        self.words = [*head, *chain.from_iterable(evidence), *chain.from_iterable(suspects), *self._recipes, *frames]

    def _frames(self, state: FrameState) -> list[int]:
        words: list[int] = []
        values = iter(state.values)
        for activation, offset, registers in state.frames:
            # A loop's or a coroutine's frame has what it had on entry; any other is new, and full of undefined.
            initial = self.graph.initial if activation is self.graph.root else {}
            pairs = [
                (register, self._number(value))
                for register, value in zip(registers, values, strict=False)
                if not activation or value is not initial.get(register, self.graph.undefined)
            ]
            words += [offset, len(pairs), *chain.from_iterable(pairs)]
        return [*words, self._number(state.values[-1])]

    def _number(self, node: Node) -> int:
        if node not in self._numbers:
            self._recipes += self._recipe(node)
            self._numbers[node] = len(self._numbers)
        return self._numbers[node]

    def _recipe(self, node: Node) -> list[int]:
        image = self.graph.image
        if node.op is ops.CONSTANT:
            if node.is_cell_constant() and image.may_move(node.data):
                return [K.RECIPE_TABLE, image.table_index(node.data)]
            return [K.RECIPE_BITS, constant_bits(node)]
        if node.block is None and node.op is ops.ALLOCATE:
            return [K.RECIPE_CELL, len(node.inputs), *map(self._number, node.inputs)]
        if node.block is None:
            assert node.op is ops.OFFSET, node.op
            return [K.RECIPE_OFFSET, self._number(node.inputs[0]), node.data]
        self.passed.append(node)
        return [PASSING.get(node.rep, K.PASSED_WORD)]


def _suspects(state: FrameState, sites: list[Site]) -> list[tuple[int, int]]:
    """Among several sites, each first gets an exit of its own, which will tell which one is at fault."""
    if state.loop_site:
        return [(state.loop_site.hints_address, K.HINT_DEOPTIMIZED)]
    places = {site.hints_address for site in sites}
    return [(place, K.HINT_DEOPTIMIZED if len(places) == 1 else K.HINT_SUSPECTED) for place in places]


def unit_details(graph: Graph, exits: list[Exit]) -> bytes:
    cells = sorted(map(graph.image.table_index, graph.cells | graph.assumptions | {graph.image.request.function}))
    # Each value that an exit passes costs LLVM about as much as a node.
    size = graph.quick_size and graph.quick_size + sum(len(each.passed) for each in exits)
    head = UNIT_DETAILS.words(
        size=size, assumption_count=len(graph.assumptions), cell_count=len(cells), exit_count=len(exits)
    )
    head += [*graph.assumptions, *cells]
    starts = list(accumulate((len(each.words) for each in exits), initial=len(head) + len(exits)))
    return array("Q", [*head, *starts[:-1], *chain.from_iterable(each.words for each in exits)]).tobytes()
