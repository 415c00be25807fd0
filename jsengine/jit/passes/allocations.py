"""Delays each allocation, within its block, until something needs the cell.

Stores into a delayed cell become its initial contents. An exit that is taken meanwhile makes the cell itself.
"""

from jsengine.jit import operations as ops
from jsengine.jit.folding import value_of_field
from jsengine.jit.graph import Block, FrameState, Graph, Node, resolve_all
from jsengine.jit.operations import ALLOCATE, LOAD, STORE
from jsengine.jit.passes.escapes import word_index


def delay_allocations(graph: Graph) -> bool:
    """True if some load was answered, which may let more be simplified. Runs only once, since it does not look inside
    the descriptions that it leaves for exits."""
    blocks = [block for block in graph.blocks if any(node.op is ALLOCATE for node in block.nodes)]
    return any([Sinking(graph, block).run() for block in blocks])


def _known_load(graph: Graph, load: Node) -> Node | None:
    index = word_index(load)
    return None if index is None else value_of_field(graph, load.inputs[0].inputs[index].resolved(), load.data)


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
        if node.op is STORE and (index := word_index(node)):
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
