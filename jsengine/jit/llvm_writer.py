"""Lines of LLVM text, and the spelling of a node in whatever representation its user wants."""

from jsengine.backend.ir_text import double, pointer
from jsengine.jit import operations as ops
from jsengine.jit.graph import Graph, Node, constant_bits
from jsengine.jit.native import LAYOUTS, K
from jsengine.jit.operations import BOOL, CONSTANT, FLOAT, INT, TAGGED, WORD
from jsengine.jit.templates import Template, expand

POINTER = "p"
LLVM_TYPES = {TAGGED: "i64", WORD: "i64", INT: "i32", FLOAT: "double", BOOL: "i1", POINTER: "ptr"}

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
