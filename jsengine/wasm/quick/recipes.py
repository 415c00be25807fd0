"""Each operation's LLVM IR, restated for the quick back end. Only the build runs this.

A recipe is a list of lines, each of which makes one *term* from earlier ones. Terms are numbered: the operation's
inputs first, then the lines. What follows a branch is written out on both sides, so a phi is only another name.
"""

import re
import struct
from ast import literal_eval
from collections.abc import Iterator
from typing import NamedTuple

from jsengine.wasm.abi import FIXED, IN_CELL, IN_GLOBAL, IN_HEADER, LLVM_TYPES, RARELY, TRAPS
from jsengine.wasm.operations.model import Operation

INPUTS = ("$a", "$b", "$c", "$x", "$y", "$p", "%instance")
# wasm/quick/expansion.pyx says what each does.
KINDS = ("constant", "unary", "binary", "test", "select", "address", "load", "store", "call", "trap", "branch", "end")
REMARK = re.compile(r", (?:align \d+|![\w.]+ !\d+)|\b(?:hostcc|nnan|label|to) ")
WORD = re.compile(r"[^\s,()\[\]]+")
# All that a recipe does with a vector is move it.
MOVES_VECTOR = re.compile(r"store v128|= (?:load v128|select i1|getelementptr v128|bitcast v128 \S+ to v128)")
# The number of a load or a store is one more than its region's place here, or 0 if what it touches may change unseen.
REGIONS = (FIXED, IN_GLOBAL, IN_CELL, IN_HEADER)

TYPES = {"i64": "LOW_WORD", "ptr": "LOW_WORD", "float": "LOW_SINGLE", "double": "LOW_FLOAT", "v128": "LOW_VECTOR"}
BITS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "ptr": 64, "float": 32, "double": 64, "v128": 128}
STORAGES = {"i8": "UINT8", "i16": "UINT16", "i32": "INT32", "float": "SINGLE", "double": "DOUBLE", "v128": "VECTOR"}
BINARY = {
    **{"add": "ADD", "sub": "SUBTRACT", "mul": "MULTIPLY", "and": "AND", "or": "OR", "xor": "XOR"},
    **{"shl": "SHIFT_LEFT", "ashr": "SHIFT_RIGHT", "lshr": "SHIFT_RIGHT_UNSIGNED", "rotr": "ROTATE_RIGHT"},
    **{"sdiv": "DIVIDE", "udiv": "UNSIGNED_DIVIDE", "srem": "REMAINDER", "urem": "UNSIGNED_REMAINDER"},
    **{"fadd": "ADD", "fsub": "SUBTRACT", "fmul": "MULTIPLY", "fdiv": "DIVIDE"},
    **{"maximum": "MAXIMUM", "minimum": "MINIMUM"},
}
UNARY = {
    **{"fneg": "NEGATE", "fabs": "ABSOLUTE", "sqrt": "SQUARE_ROOT", "ctlz": "LEADING_ZEROS"},
    **{"roundeven": "ROUND_EVEN", "floor": "FLOOR", "ceil": "CEILING", "trunc": "ROUND_INWARD"},
}
CONVERSIONS = {
    "sitofp": "TO_FLOAT",
    "fptosi": "TO_INTEGER",
    "fpext": "CHANGE_PRECISION",
    "fptrunc": "CHANGE_PRECISION",
}
RELATIONS = {
    **{"eq": "EQUAL", "ne": "UNEQUAL", "slt": "LESS", "sge": "AT_LEAST", "sgt": "GREATER", "sle": "AT_MOST"},
    **{"ult": "BELOW", "uge": "NOT_BELOW", "ugt": "ABOVE", "ule": "NOT_ABOVE"},
    **{"oeq": "EQUAL", "olt": "LESS", "oge": "AT_LEAST", "ogt": "GREATER", "ole": "AT_MOST", "uno": "UNORDERED"},
}
OPPOSITE_FLOAT_RELATIONS = {"une": "oeq", "ult": "oge"}


class Line(NamedTuple):
    """`meaning` and `type` are names from backend/low/ir.pxd."""

    kind: str
    meaning: str = ""
    type: str = ""
    inputs: tuple[int, ...] = ()
    number: int = 0


class Term(NamedTuple):
    """Only the low bits of a narrow one count, unless it `is_clean`."""

    number: int
    type: str
    is_clean: bool = True


def low_type(name: str) -> str:
    return TYPES.get(name, "LOW_INT32")


def integer_like(name: str) -> str:
    return f"i{BITS[name]}"


class Recipe:
    def __init__(self, text: list[str]) -> None:
        self.source = [WORD.findall(REMARK.sub(" ", line)) for line in text]
        self.rare_branches = {index for index, line in enumerate(text) if RARELY in line}
        self.regions = [sum(n for n, region in enumerate(REGIONS, 1) if line.endswith(region)) for line in text]
        self.lines: list[Line] = []
        self.follow(0, "", {name: Term(number, "") for number, name in enumerate(INPUTS)})

    # Making terms

    def add(self, kind: str, meaning: str, result: str, *inputs: Term, number: int = 0) -> Term:
        self.lines.append(Line(kind, meaning, low_type(result), tuple(term.number for term in inputs), number))
        return Term(len(INPUTS) + len(self.lines) - 1, result)

    def constant(self, type_name: str, number: float) -> Term:
        if type_name in ("float", "double"):
            number = int.from_bytes(struct.pack(f"<{type_name[0]}", number), "little")
        return self.add("constant", "", type_name, number=int(number) % (1 << BITS[type_name]))

    def term(self, left: Term, right: Term | float) -> Term:
        return right if isinstance(right, Term) else self.constant(left.type, right)

    def unary(self, meaning: str, result: str, operand: Term) -> Term:
        return self.add("unary", f"LOW_{meaning}", result, operand)

    def binary(self, name: str, left: Term, right: Term | float) -> Term:
        made = self.add("binary", f"LOW_{BINARY[name]}", left.type, left, self.term(left, right))
        return made._replace(is_clean=name in ("and", "or") and left.is_clean or BITS[left.type] >= 32)

    def cleaned(self, term: Term) -> Term:
        return term if term.is_clean else self.binary("and", term, -1)._replace(is_clean=True)

    def test(self, predicate: str, left: Term, right: Term | float) -> Term:
        if left.type in ("float", "double") and predicate in OPPOSITE_FLOAT_RELATIONS:
            return self.test("eq", self.test(OPPOSITE_FLOAT_RELATIONS[predicate], left, right), 0)
        return self.add("test", f"IS_{RELATIONS[predicate]}", "i1", self.cleaned(left), self.term(left, right))

    def select(self, condition: Term, yes: Term | float, no: Term) -> Term:
        return self.add("select", "", no.type, condition, self.term(no, yes), no)

    # Casts

    def sign_extend(self, term: Term, result: str) -> Term:
        last = self.lines[-1] if term.number == len(INPUTS) + len(self.lines) - 1 >= len(INPUTS) else None
        spare = 32 - BITS[term.type]
        term = Term(term.number, "i32")
        if spare and last and last.kind == "load":
            self.lines[-1] = last._replace(meaning=last.meaning.replace("UINT", "INT"))
        elif spare:
            term = self.binary("ashr", self.binary("shl", term, spare), spare)
        return self.unary("SIGN_EXTEND", result, term) if result == "i64" else term

    def from_unsigned(self, term: Term, result: str) -> Term:
        if term.type == "i32":
            return self.cast("sitofp", self.cast("zext", term, "i64"), result)
        # Half of it rounds alike, if the bit that falls out is not forgotten.
        half = self.cast("sitofp", self.binary("or", self.binary("lshr", term, 1), self.binary("and", term, 1)), result)
        doubled, plain = self.binary("fadd", half, half), self.cast("sitofp", term, result)
        return self.select(self.test("slt", term, 0), doubled, plain)

    def to_unsigned(self, term: Term, result: str) -> Term:
        plain = self.cast("fptosi", term, "i64")
        if result == "i32":
            return self.cast("trunc", plain, result)
        large = self.binary("xor", self.cast("fptosi", self.binary("fsub", term, 2.0**63), result), 1 << 63)
        return self.select(self.test("oge", term, 2.0**63), large, plain)

    def cast(self, name: str, term: Term, result: str) -> Term:
        if name in CONVERSIONS:
            return self.unary(CONVERSIONS[name], result, term)
        if special := {"sext": self.sign_extend, "uitofp": self.from_unsigned, "fptoui": self.to_unsigned}.get(name):
            return special(term, result)
        if result == "i1":
            return self.test("ne", self.binary("and", term, 1), 0)
        term = self.cleaned(term) if name == "zext" else term
        if low_type(term.type) != low_type(result):
            term = self.unary(
                {"zext": "ZERO_EXTEND", "trunc": "LOW_HALF", "bitcast": "REINTERPRET"}[name], result, term
            )
        return Term(term.number, result, BITS[result] >= 32)

    # Intrinsics

    def count_ones(self, term: Term) -> Term:
        """In pairs, then in fours, then in bytes, which a multiplication adds up."""
        ones = (1 << BITS[term.type]) - 1
        term = self.binary("sub", term, self.binary("and", self.binary("lshr", term, 1), ones // 3))
        halves = (self.binary("and", each, ones // 5) for each in (term, self.binary("lshr", term, 2)))
        term = self.binary("add", *halves)
        term = self.binary("and", self.binary("add", term, self.binary("lshr", term, 4)), ones // 17)
        return self.binary("lshr", self.binary("mul", term, ones // 255), BITS[term.type] - 8)

    def saturate(self, conversion: str, term: Term, result: str) -> Term:
        high = 1 << BITS[result] - (conversion == "fptosi")
        low = -high if conversion == "fptosi" else 0
        made = self.cast(conversion, term, result)
        for predicate, bound, then in (("oge", high, high - 1), ("olt", low, low), ("uno", term, 0)):
            made = self.select(self.test(predicate, term, bound), then, made)
        return made

    def intrinsic(self, name: str, result: str, first: Term, *others: Term) -> Term:
        bits = BITS[result]
        if name in UNARY:
            return self.unary(UNARY[name], result, first)
        if name in BINARY:
            return self.binary(name, first, others[0])
        if name in ("fshl", "fshr"):
            assert first == others[0]
            count = self.binary("sub", self.constant(result, 0), others[1]) if name == "fshl" else others[1]
            return self.binary("rotr", first, self.binary("and", count, bits - 1))
        if name == "cttz":
            below = self.binary("and", self.binary("xor", first, -1), self.binary("add", first, -1))
            return self.binary("sub", self.constant(result, bits), self.intrinsic("ctlz", result, below))
        if name == "copysign":
            size, sign = (self.cast("bitcast", each, integer_like(result)) for each in (first, *others))
            parts = self.binary("and", size, (1 << bits - 1) - 1), self.binary("and", sign, 1 << bits - 1)
            return self.cast("bitcast", self.binary("or", *parts), result)
        if name == "umin":
            return self.select(self.test("ult", first, others[0]), first, others[0])
        if name == "ctpop":
            return self.count_ones(first)
        # The quick back end folds no floats, so it needs no fence.
        return first if name == "arithmetic" else self.saturate(name, first, result)

    # Reading the source

    def operand(self, type_name: str, word: str, names: dict[str, Term]) -> Term:
        if word in names:
            return names[word]._replace(type=type_name)
        return self.constant(type_name, word == "true" if word.isalpha() else literal_eval(word))

    def typed_operands(self, words: list[str], names: dict[str, Term]) -> Iterator[Term]:
        return (self.operand(*pair, names) for pair in zip(words[::2], words[1::2], strict=True))

    def instruction(self, names: dict[str, Term], region: int, name: str, *rest: str) -> Term:
        words = list(rest)
        if name in ("icmp", "fcmp"):
            return self.test(words[0], *(self.operand(words[1], word, names) for word in words[2:]))
        if (name, words[0], words[-1]) in (("xor", "i1", "true"), ("or", "i1", "false")):
            condition = self.operand(words[0], words[1], names)
            return self.test("eq", condition, 0) if name == "xor" else condition
        if name in BINARY:
            return self.binary(name, *(self.operand(words[0], word, names) for word in words[1:]))
        if name == "fneg":
            return self.intrinsic(name, words[0], *self.typed_operands(words, names))
        if name == "select":
            return self.select(*self.typed_operands(words, names))
        if name == "getelementptr":
            shift = (BITS[words[0]] // 8).bit_length() - 1
            return self.add("address", "", "ptr", *self.typed_operands(words[1:], names), number=shift)
        if name in ("load", "store"):
            terms = self.typed_operands(words[1:] if name == "load" else words, names)
            return self.add(name, f"STORED_{STORAGES.get(words[0], 'WORD')}", words[0], *terms, number=region)
        if name == "call" and words[1].startswith("@"):
            return self.intrinsic(words[1].split(".")[1], words[0], *self.typed_operands(words[2:], names))
        if name == "call":
            return self.add("call", "", "i64", *self.typed_operands(["ptr", *words[1:]], names))
        return self.cast(name, self.operand(words[0], words[1], names), words[2])

    def follow(self, index: int, block: str, names: dict[str, Term]) -> None:
        previous = block
        while index < len(self.source):
            words = self.source[index]
            if words[0].endswith(":"):
                previous, block = block, words[0][:-1]
            elif words[0] == "br" and len(words) == 2:
                index = self.source.index([f"{words[1]}:"]) - 1
            elif words[0] == "br":
                return self.branch(index, block, names)
            elif words[0] == "trap":
                self.add("trap", "", "i1", names[words[1]], number=list(TRAPS).index(words[2]))
            elif words[1:3] == ["=", "phi"]:
                names[words[0]] = self.operand(words[3], words[words.index(previous) - 1], names)
            elif words[1] == "=":
                names[words[0]] = self.instruction(names, self.regions[index], *words[2:])
            # No pointer that the quick back end makes lies outside its cell.
            elif "@llvm.fake.use" not in words:
                self.instruction(names, self.regions[index], *words)
            index += 1
        self.add("end", "", "i1", *([names["$r"]] if "$r" in names else []))

    def branch(self, index: int, block: str, names: dict[str, Term]) -> None:
        condition, yes, no = self.source[index][2:]
        line = len(self.lines)
        self.add("branch", "", "i1", names[condition])
        self.follow(self.source.index([f"{no}:"]), block, dict(names))
        self.lines[line] = self.lines[line]._replace(number=len(self.lines) << 1 | (index in self.rare_branches))
        self.follow(self.source.index([f"{yes}:"]), block, dict(names))


def recipe_for(operation: Operation) -> list[Line]:
    """Empty for atomic accesses, and for what looks into a vector."""
    text = operation.template_source.replace(LLVM_TYPES["v128"], "v128").splitlines()
    looks_into_vector = any("<" in line or ("v128" in line and not MOVES_VECTOR.search(line)) for line in text)
    return [] if looks_into_vector or "atomic" in operation.name else Recipe(text).lines
