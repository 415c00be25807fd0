"""Escape analysis: does without the cells that only this code reads and writes, whatever branches and loops they cross.

Their words become values of the graph, with phis where paths meet. An exit that needs such a cell makes it.
"""

from dataclasses import replace

from jsengine.jit import operations as ops
from jsengine.jit.folding import value_of_field
from jsengine.jit.graph import Block, FrameState, Graph, Node, add_phi, resolve_all
from jsengine.jit.operations import ALLOCATE, LOAD, STORE, TAGGED

HOLDERS = (ALLOCATE, ops.OFFSET)
# The words of each cell that is stored into, at one point.
Contents = dict[Node, tuple[Node, ...]]


def word_index(access: Node) -> int | None:
    """Which word of a new cell a load or a store touches, if that is certain. A store must fill it with a value."""
    cell, is_store = access.inputs[0], access.op is STORE
    if cell.op is not ALLOCATE or len(access.inputs) != 1 + is_store or (is_store and access.data.rep != TAGGED):
        return None
    index = int(access.data.offset // 8)
    return index if index < len(cell.inputs) else None


def replace_unshared_cells(graph: Graph) -> bool:
    """True if anything changed. A cell that another held may then be seen to be unshared too."""
    shared, accesses = _shared_cells(graph)
    accesses = [node for node in accesses if node.inputs[0] not in shared]
    if accesses:
        Replacement(graph, accesses).run()
    return bool(accesses)


def _shared_cells(graph: Graph) -> tuple[set[Node], list[Node]]:
    """The new cells that something else may see, and the nodes that read or write a known word of a new cell."""
    accesses, pending = [], []
    for node in graph.nodes():
        resolve_all(node.inputs)
        if node.op in HOLDERS or not any(source.op in HOLDERS for source in node.inputs):
            continue
        cell = node.inputs[0]
        if node.op in ops.BARRIERS and cell.op is ALLOCATE and node.inputs[2] is cell:
            accesses.append(node)
            pending.append(node.inputs[1])
        elif node.op in (LOAD, STORE) and (index := word_index(node)) is not None:
            accesses.append(node)
            # Until a load is answered, its users have what it loads.
            pending.append(node.inputs[-1] if node.op is STORE else cell.inputs[index].resolved())
            if node.op is LOAD and not value_of_field(graph, pending[-1], node.data):
                pending.append(cell)
        else:
            pending += node.inputs
    shared = set()
    while pending:
        node = pending.pop()
        if node.op in HOLDERS and node not in shared:
            shared.add(node)
            pending += node.inputs
    return shared, accesses


class Replacement:
    def __init__(self, graph: Graph, accesses: list[Node]) -> None:
        self.graph, self.accesses = graph, set(accesses)
        self.stores = [node for node in accesses if node.op is STORE]
        self.changing = {store.inputs[0] for store in self.stores}
        self.contents: Contents = {}
        self.described: dict[tuple[object, ...], FrameState] = {}
        self.changing_in: dict[FrameState, list[Node]] = {}
        self.loop_phis: list[tuple[Node, Node, int]] = []

    def run(self) -> None:
        at_end: dict[Block, Contents] = {}
        for block in self.graph.blocks:
            if self.changing and block.predecessors:
                self._enter(block, [at_end[other] for other in block.predecessors if other in at_end])
            block.nodes = [node for node in block.nodes if self._visit(node)]
            at_end[block] = self.contents
        for phi, cell, index in self.loop_phis:
            assert phi.block
            phi.inputs += [at_end[latch][cell][index] for latch in phi.block.predecessors[1:]]

    def _enter(self, block: Block, incoming: list[Contents]) -> None:
        self.contents = {}
        for cell in incoming[0]:
            if all(cell in other for other in incoming):
                columns = zip(*(other[cell] for other in incoming), strict=True)
                self.contents[cell] = tuple(
                    add_phi(block, list(words)) if len(set(words)) > 1 else words[0] for words in columns
                )
        if loop := block.loop:
            loop.entry_state = loop.entry_state and self._describe(loop.entry_state)
            inside = set(loop.blocks)
            written = [(store.inputs[0], store.data.offset // 8) for store in self.stores if store.block in inside]
            for cell, index in dict.fromkeys(written):
                if cell in self.contents:
                    self.loop_phis.append((add_phi(block, [self.contents[cell][index]]), cell, index))
                    self._write(cell, index, self.loop_phis[-1][0])

    def _write(self, cell: Node, index: int, value: Node) -> None:
        words = self.contents[cell]
        self.contents[cell] = (*words[:index], value, *words[index + 1 :])

    def _visit(self, node: Node) -> bool:
        """False if it goes."""
        if node in self.changing:
            self.contents[node] = tuple(word.resolved() for word in node.inputs)
        elif node in self.accesses:
            cell = node.inputs[0]
            if node.op is STORE:
                self._write(cell, node.data.offset // 8, node.inputs[-1].resolved())
            elif node.op is LOAD:
                word = self.contents.get(cell, cell.inputs)[node.data.offset // 8]
                node.replacement = value_of_field(self.graph, word.resolved(), node.data)
            return False
        elif node.state and self.contents:
            node.state = self._describe(node.state)
        return True

    def _describe(self, state: FrameState) -> FrameState:
        """One in which the cells have their present contents."""
        if state not in self.changing_in:
            self.changing_in[state] = [cell for cell in _cells_within(state.values) if cell in self.contents]
        if not self.changing_in[state]:
            return state
        key = (state, *[self.contents[cell] for cell in self.changing_in[state]])
        if key not in self.described:
            copies: dict[Node, Node] = {}
            values = [self._copy(value, copies) for value in state.values]
            self.described[key] = replace(state, values=values, implied_sites=[])
        return self.described[key]

    def _copy(self, value: Node, copies: dict[Node, Node]) -> Node:
        value = value.resolved()
        if value.op in HOLDERS and value not in copies:
            words = [self._copy(word, copies) for word in self.contents.get(value, value.inputs)]
            is_same = value not in self.contents and words == [word.resolved() for word in value.inputs]
            copies[value] = value if is_same else Node(value.op, words, value.data)
        return copies.get(value, value)


def _cells_within(values: list[Node]) -> dict[Node, None]:
    found: dict[Node, None] = {}
    pending = values[:]
    while pending:
        node = pending.pop().resolved()
        if node.op in HOLDERS and node not in found:
            found[node] = None
            pending += node.inputs
    return found
