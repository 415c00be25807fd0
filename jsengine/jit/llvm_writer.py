"""Lines of LLVM text: blocks, the nodes that need no frames, and values in the representations that users want."""

from collections.abc import Callable

from jsengine.backend.ir_text import LIKELY, UNLIKELY, double, pointer
from jsengine.jit import operations as ops
from jsengine.jit.graph import Block, Graph, Node, constant_bits
from jsengine.jit.native import LAYOUTS, K
from jsengine.jit.operations import BOOL, CONSTANT, FLOAT, INT, TAGGED, WORD, Field, Operation
from jsengine.jit.templates import Template, expand

POINTER = "p"
LLVM_TYPES = {TAGGED: "i64", WORD: "i64", INT: "i32", FLOAT: "double", BOOL: "i1", POINTER: "ptr"}
# For each kind of storage: its LLVM type, and the instructions that widen it when loaded and narrow it when stored.
STORAGE = {
    **{"i8": ("i8", "sext", "trunc"), "u8": ("i8", "zext", "trunc")},
    **{"i16": ("i16", "sext", "trunc"), "u16": ("i16", "zext", "trunc")},
    **{"i32": ("i32", "", ""), "i64": ("i64", "", "")},
    **{"float": ("float", "fpext", "fptrunc"), "double": ("double", "", "")},
}
BRANCH_WEIGHTS = {None: "", True: f", {LIKELY}", False: f", {UNLIKELY}"}

TAG_INT = expand("%.wide = zext i32 {0} to i64; %r = or i64 %.wide, #INT_TAG").hot
TAG_BOOL = expand("%.wide = zext i1 {0} to i64; %r = or i64 %.wide, #FALSE").hot
TAG_DOUBLE = expand("%.bits = bitcast double {0} to i64; %r = add i64 %.bits, #DOUBLE_OFFSET").hot
# The interpreter would have kept some of these results as int32s, and feedback elsewhere counts on that.
TAG_NUMBER = expand(
    """%.any = fptosi double {0} to i32; %.int = freeze i32 %.any; %.back = sitofp i32 %.int to double
    %.again = bitcast double %.back to i64; %.bits = bitcast double {0} to i64; %.whole = icmp eq i64 %.again, %.bits
    %.wide = zext i32 %.int to i64; %.small = or i64 %.wide, #INT_TAG; %.double = add i64 %.bits, #DOUBLE_OFFSET
    %r = select i1 %.whole, i64 %.small, i64 %.double"""
).hot
# A NaN from a typed array may have any bits, and some of those would read as a pointer.
PURIFY = expand("%.nan = fcmp uno double {0}, {0}; %r = select i1 %.nan, double 0x7FF8000000000000, double {0}").hot
WIDEN = expand("%r = sitofp i32 {0} to double").hot
AS_POINTER = expand("%r = inttoptr i64 {0} to ptr").hot
LOAD_WORD = expand("%r = load i64, ptr {0}").hot
FRACTIONAL_DEPTH = 4


def is_fractional(node: Node, depth: int = FRACTIONAL_DEPTH) -> bool:
    """Whether the interpreter too would usually hold this float as a double, whole or not."""
    if node.op is CONSTANT:
        return node.rep == FLOAT
    if node.op is ops.FLOAT_MULTIPLY and all(part.rep == FLOAT for part in node.inputs):
        return True
    if depth and node.op in (ops.FLOAT_ADD, ops.FLOAT_SUBTRACT, ops.FLOAT_MULTIPLY):
        return any(is_fractional(part, depth - 1) for part in node.inputs)
    return node.op is ops.RANDOM or (node.op is ops.FLOAT_FUNCTION and node.data not in ops.ROUNDINGS)


class Writer:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.lines: list[str] = []
        self.cold_lines: list[str] = []
        self.label = "start"
        self.has_raw_floats = False
        self._names = 0
        # Spellings made in the current block.
        self.spellings: dict[tuple[Node, str], str] = {}
        self.incoming: dict[Node, list[str]] = {}
        self._phi_lines: dict[Node, int] = {}
        # For the operations that have no text.
        self.special: dict[Operation, Callable[[Node], None]] = {
            ops.LOAD: self.load,
            ops.STORE: self._store,
            ops.JUMP: self.jump,
            ops.BRANCH: self._branch,
        }

    def fresh(self) -> str:
        self._names += 1
        return f"t{self._names}"

    def compute(self, text: str) -> str:
        name = self.fresh()
        self.lines.append(f"%{name} = {text}")
        return f"%{name}"

    def start(self, label: str) -> None:
        self.label = label
        self.lines.append(f"{label}:")

    def apply(self, template: Template, *operands: str, n: str, **fields: object) -> None:
        self.lines.append(template.hot.format(*operands, n=n, **fields))
        if template.cold:
            self.cold_lines.append(template.cold.format(*operands, n=n, **fields))
        if template.last_label:
            self.label = n + template.last_label

    def _derive(self, template: str, operand: str) -> str:
        name = self.fresh()
        self.lines.append(template.format(operand, n=name))
        return f"%{name}"

    def spell(self, node: Node, rep: str) -> str:
        if rep == WORD:
            rep = TAGGED
        if node.op is not CONSTANT and (node.rep == rep or node.rep == WORD and rep == TAGGED):
            return node.name
        key = (node, rep)
        if key not in self.spellings:
            self.spellings[key] = self._constant(node, rep) if node.op is CONSTANT else self._convert(node, rep)
        return self.spellings[key]

    def _constant(self, node: Node, rep: str) -> str:
        if rep == FLOAT:
            return double(node.data)
        if rep == INT or rep == BOOL:
            return str(node.data).lower()
        if not self.may_move(node):
            return pointer(constant_bits(node)) if rep == POINTER else str(constant_bits(node))
        if rep == POINTER:
            return self._convert(node, rep)
        image = self.graph.image
        place = image.request.table + LAYOUTS["Vector"].size + image.table_index(node.data) * K.WORD_BYTES
        return self._derive(LOAD_WORD, pointer(place))

    def may_move(self, node: Node) -> bool:
        return node.is_cell_constant() and self.graph.image.may_move(node.data)

    def _convert(self, node: Node, rep: str) -> str:
        if rep == POINTER:
            return self._derive(AS_POINTER, self.spell(node, TAGGED))
        if rep == FLOAT and node.rep == INT:
            return self._derive(WIDEN, node.name)
        assert rep == TAGGED, f"{node.op} is held as {node.rep} but wanted as {rep}"
        if node.rep != FLOAT:
            return self._derive(TAG_INT if node.rep == INT else TAG_BOOL, node.name)
        number = self._derive(PURIFY, node.name) if self.has_raw_floats else node.name
        return self._derive(TAG_DOUBLE if is_fractional(node) else TAG_NUMBER, number)

    def past(self, base: str, offset: int) -> str:
        return self.compute(f"getelementptr i8, ptr {base}, i64 {offset}") if offset else base

    def address(self, base: Node, offset: int) -> str:
        if base.op is CONSTANT and not self.may_move(base):
            return pointer((constant_bits(base) + offset) % (1 << 64))
        return self.past(self.spell(base, POINTER), offset)

    def put(self, base: str, offset: int, value: str) -> None:
        """`value` has its type before it."""
        place = self.past(base, offset)
        self.lines.append(f"store {value}, ptr {place}")

    # Blocks and nodes

    def start_block(self, block: Block) -> None:
        self.start(f"b{block.index}")
        self.spellings = {}
        for phi in block.phis:
            self.add_phi(phi)

    def add_phi(self, phi: Node) -> None:
        self._phi_lines[phi] = len(self.lines)
        self.lines.append("")

    def finish(self) -> list[str]:
        for phi, line in self._phi_lines.items():
            self.lines[line] = f"{phi.name} = phi {LLVM_TYPES[phi.rep]} {', '.join(self.incoming[phi])}"
        return self.lines + self.cold_lines

    def exit_label(self, node: Node) -> str:
        raise NotImplementedError

    def template_of(self, node: Node) -> Template:
        return node.op.template if self.graph.quick_size else node.op.thorough_template

    def write(self, node: Node) -> None:
        op = node.op
        if op in self.special:
            self.special[op](node)
            return
        operands = [self.spell(source, rep) for source, rep in zip(node.inputs, op.operands, strict=True)]
        if op is ops.BRANCH_ON_TRUTH:
            yes, no = self.successors(node)
            self.apply(self.template_of(node), *operands, n=node.name[1:], yes=yes, no=no)
            return
        exit_label = self.exit_label(node) if op.exits else ""
        self.apply(self.template_of(node), *operands, n=node.name[1:], data=node.data, here=self.label, exit=exit_label)

    def successors(self, node: Node) -> list[str]:
        assert node.block
        return [f"%b{successor.index}" for successor in node.block.successors]

    def jump(self, node: Node) -> None:
        assert node.block
        target = node.block.successors[0]
        index = target.predecessors.index(node.block)
        for phi in target.phis:
            self.incoming.setdefault(phi, []).append(f"[{self.spell(phi.inputs[index], phi.rep)}, %{self.label}]")
        self.lines.append(f"br label %b{target.index}")

    def _branch(self, node: Node) -> None:
        yes, no = self.successors(node)
        truth = self.spell(node.inputs[0], BOOL)
        self.lines.append(f"br i1 {truth}, label {yes}, label {no}{BRANCH_WEIGHTS[node.data]}")

    def wide_index(self, index: Node) -> str:
        # An index has been checked, so it is not negative.
        return self.compute(f"zext i32 {self.spell(index, INT)} to i64")

    def _place(self, field: Field, base: Node, index: Node | None) -> str:
        address = self.address(base, field.offset)
        if index is None:
            return address
        stored = STORAGE[field.storage][0]
        return self.compute(f"getelementptr inbounds {stored}, ptr {address}, i64 {self.wide_index(index)}")

    def load(self, node: Node) -> None:
        field = node.data
        place = self._place(field, node.inputs[0], node.inputs[1] if len(node.inputs) > 1 else None)
        stored, widening, _ = STORAGE[field.storage]
        if widening:
            narrow = self.compute(f"load {stored}, ptr {place}")
            self.lines.append(f"{node.name} = {widening} {stored} {narrow} to {LLVM_TYPES[node.rep]}")
        else:
            self.lines.append(f"{node.name} = load {stored}, ptr {place}")

    def _store(self, node: Node) -> None:
        field, base, value = node.data, node.inputs[0], node.inputs[-1]
        spelled = self.spell(value, field.rep)
        place = self._place(field, base, node.inputs[1] if len(node.inputs) > 2 else None)
        stored, _, narrowing = STORAGE[field.storage]
        if narrowing:
            spelled = self.compute(f"{narrowing} {LLVM_TYPES[field.rep]} {spelled} to {stored}")
        self.lines.append(f"store {stored} {spelled}, ptr {place}")
