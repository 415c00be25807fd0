"""Delays each allocation until something needs the cell, and does without the cells that are only read.

Stores into a delayed cell become its initial contents. An exit that is taken meanwhile makes the cell itself.
"""

from jsengine.jit import operations as ops
from jsengine.jit.folding import value_of_field
from jsengine.jit.graph import Block, FrameState, Graph, Node, resolve_all
from jsengine.jit.operations import ALLOCATE, LOAD, STORE

HOLDERS = (ALLOCATE, ops.OFFSET)


def delay_allocations(graph: Graph) -> bool:
    """True if some load was answered, which may let more be simplified. Runs only once, since it does not look inside
    the descriptions that it leaves for exits."""
    blocks = [block for block in graph.blocks if any(node.op is ALLOCATE for node in block.nodes)]
    answered = [Sinking(graph, block).run() for block in blocks]
    return bool(blocks) and (answer_loads_of_unshared(graph) or any(answered))


def _word_index(access: Node, cell: Node) -> int | None:
    """Which word of a new cell a load or store touches."""
    if len(access.inputs) != (2 if access.op is STORE else 1):
        return None
    index = int(access.data.offset // 8)
    return index if index < len(cell.inputs) else None


def _known_load(graph: Graph, load: Node) -> Node | None:
    cell = load.inputs[0]
    index = _word_index(load, cell)
    return None if index is None else value_of_field(graph, cell.inputs[index].resolved(), load.data)


class Sinking:
    def __init__(self, graph: Graph, block: Block) -> None:
        self.graph, self.block = graph, block
        self.nodes: list[Node] = []
        self.delayed: dict[Node, None] = {}
        self.answered = False

    def run(self) -> bool:
        *nodes, end = self.block.nodes
        for node in nodes:
            resolve_all(node.inputs)
            if not (self.delayed and self._absorb(node)):
                self._keep(node)
        if end.state and self.delayed:
            self._describe(end.state)
        self._place(list(self.delayed))
        self.block.nodes = [*self.nodes, end]
        return self.answered

    def _keep(self, node: Node) -> None:
        if node.op is ALLOCATE:
            self._place(node.inputs)
            self.delayed[node] = None
            return
        if self.delayed:
            self._place(node.inputs)
            if node.state and node.op.exits:
                self._describe(node.state)
            elif node.state:
                # Calls share their states across stores, so those cannot describe a cell's contents.
                resolve_all(node.state.values)
                self._place(node.state.values)
        self.nodes.append(node)

    def _absorb(self, node: Node) -> bool:
        if not node.inputs or (cell := node.inputs[0]) not in self.delayed:
            return False
        if node.op is LOAD:
            node.replacement = _known_load(self.graph, node)
            self.answered |= node.replacement is not None
            return node.replacement is not None
        if node.op is STORE and node.data.storage == "i64" and (index := _word_index(node, cell)):
            self._place(node.inputs[-1:])
            if cell in self.delayed:
                cell.inputs[index] = node.inputs[-1]
                return True
        return node.op in ops.BARRIERS

    def _place(self, needed: list[Node]) -> None:
        for node in needed:
            if node in self.delayed:
                del self.delayed[node]
                self.nodes.append(node)

    def _describe(self, state: FrameState) -> None:
        resolve_all(state.values)
        copies = {cell: Node(ALLOCATE, cell.inputs[:]) for cell in self.delayed}
        state.values[:] = [copies.get(value, value) for value in state.values]


def _shared_cells(graph: Graph) -> tuple[set[Node], list[Node]]:
    """The new cells that something might change, and the loads that name a new cell."""
    loads, pending = [], []
    for node in graph.nodes():
        resolve_all(node.inputs)
        if node.op in HOLDERS:
            continue
        for index, source in enumerate(node.inputs):
            if source.op is ALLOCATE and node.op is LOAD and index == 0 and _word_index(node, source) is not None:
                loads.append(node)
                # Until the load is answered, its users have what it loads.
                if node.data.storage == "i64":
                    pending.append(source.inputs[node.data.offset // 8].resolved())
            elif source.op in HOLDERS:
                pending.append(source)
    shared = set()
    while pending:
        node = pending.pop()
        if node.op in HOLDERS and node not in shared:
            shared.add(node)
            pending += node.inputs
    return shared, loads


def answer_loads_of_unshared(graph: Graph) -> bool:
    shared, loads = _shared_cells(graph)
    answered = False
    for load in loads:
        if load.inputs[0] not in shared and load.block and (value := _known_load(graph, load)):
            load.replacement, answered = value, True
            load.block.nodes.remove(load)
    return answered
