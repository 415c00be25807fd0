"""Random valid modules, as text. They nest control in expressions, reuse locals, and now and then trap."""

import random

from jsengine.wasm.operations import OPERATIONS

TYPES = ("i32", "i64", "f32", "f64", "v128")
LOCALS_PER_TYPE = 3
FUNCTIONS = 5
MAIN = '(export "main")'
# A NaN's sign and payload are the engine's choice, so nothing here may show them.
SHOWING_NAN_BITS = ("reinterpret_f", "copysign", "f32.store", "f64.store", "f32x4", "f64x2")
CANDIDATES = [
    operation
    for operation in OPERATIONS.values()
    if operation.code is not None and not any(part in operation.name for part in (*SHOWING_NAN_BITS, "wait", "relaxed"))
]
SCALAR_CANDIDATES = [each for each in CANDIDATES if "x" not in each.signature and "v128" not in each.signature]
AGAIN = "(i32.gt_s (local.tee $turns (i32.sub (local.get $turns) (i32.const 1))) (i32.const 0))"
INTEGERS = (0, 1, -1, 7, 8, 31, 64, 255, 65528, 65535, 2**31 - 1, -(2**31))


class Generator:
    """The quick back end refuses atomic accesses, so only one seed in four has any."""

    def __init__(self, seed: int, has_vectors: bool) -> None:
        self.random = random.Random(seed)
        self.kinds = TYPES if has_vectors else TYPES[:-1]
        candidates = CANDIDATES if has_vectors else SCALAR_CANDIDATES
        self.candidates = [each for each in candidates if seed % 4 == 0 or "atomic" not in each.name]
        self.signatures = [(self.types(8), self.types(3)) for _ in range(FUNCTIONS)]
        self.callable = 0
        self.names = 0
        self.labels: list[tuple[str, str]] = []

    def types(self, most: int) -> list[str]:
        return self.random.choices(self.kinds, (4, 2, 1, 1, 1)[: len(self.kinds)], k=self.random.randint(0, most))

    def local(self, kind: str) -> str:
        return f"${kind}_{self.random.randrange(LOCALS_PER_TYPE)}"

    def constant(self, kind: str) -> str:
        if kind == "v128":
            return f"(v128.const i64x2 {self.random.getrandbits(64)} {self.random.choice(INTEGERS)})"
        number = self.random.choice([*INTEGERS, self.random.getrandbits(64 if kind == "i64" else 20)])
        return f"({kind}.const {number})"

    def address(self, depth: int) -> str:
        if self.random.random() < 0.6:
            return f"(local.get $pointer{self.random.randrange(2)})"
        return f"(i32.and {self.value('i32', depth)} (i32.const 0xFFF))"

    def operation(self, kind: str | None, depth: int) -> str:
        suitable = [each for each in self.candidates if (each.result and each.result.value_type) == kind]
        chosen = self.random.choices(suitable, [0.05 if each.traps - {"alignment"} else 1 for each in suitable])[0]
        operands = [self.value(shape.value_type, depth) for shape in chosen.operands[bool(chosen.access) :]]
        if chosen.lanes:
            operands.insert(0, str(self.random.randrange(chosen.lanes)))
        if "atomic" in chosen.name and self.random.random() < 0.99:
            aligned = f"(i32.and {self.address(depth)} (i32.const {-chosen.access}))"
            operands.insert(0, f"offset={self.random.choice((0, 8, 600))} {aligned}")
        elif chosen.access:
            operands.insert(bool(chosen.lanes), self.address(depth))
            operands.insert(0, f"offset={self.random.choice((0, 0, 1, 4, 16, 40, 600))}")
        return f"({chosen.name} {' '.join(operands)})"

    def block(self, kind: str, depth: int) -> str:
        self.names += 1
        self.labels.append((f"$block{self.names}", kind))
        body = f"{self.statements(depth)} {self.value(kind, depth) if kind else ''}"
        return f"(block {self.labels.pop()[0]} (result {kind}) {body})"

    def value(self, kind: str, depth: int) -> str:
        roll, depth = self.random.random(), depth - 1
        if depth < 0 or roll < 0.2:
            return self.constant(kind) if self.random.random() < 0.3 else f"(local.get {self.local(kind)})"
        if roll < 0.3:
            return f"(local.tee {self.local(kind)} {self.value(kind, depth)})"
        if roll < 0.36:
            return self.block(kind, depth)
        if roll < 0.46:
            first, second, condition = self.value(kind, depth), self.value(kind, depth), self.value("i32", depth)
            if roll < 0.41:
                return f"(select {first} {second} {condition})"
            return f"(if (result {kind}) {condition} (then {first}) (else {second}))"
        return self.operation(kind, depth)

    def branch(self, depth: int) -> str:
        label, kind = self.random.choice(self.labels)
        carried, condition = self.value(kind, depth) if kind else "", self.value("i32", depth)
        if self.random.random() < 0.2:
            alike = [name for name, other in self.labels if other == kind]
            return f"(br_table {' '.join(self.random.choices(alike, k=3))} {carried} {condition})"
        return f"(br_if {label} {carried} {condition}) {'drop' if kind else ''}"

    def call(self, index: int, depth: int) -> str:
        parameters, results = self.signatures[index]
        arguments = " ".join(self.value(kind, depth) for kind in parameters)
        call = f"(call $f{index} {arguments})"
        if self.random.random() < 0.3:
            call = f"(call_indirect (type $t{index}) {arguments} (i32.const {index}))"
        return call + "".join(f" (local.set {self.local(kind)})" for kind in reversed(results))

    def gotos(self, depth: int) -> str:
        """As Go's compiler writes them: set a local, and go back to a switch on it."""
        count, text = self.random.randint(2, 4), ""
        self.names += 1
        top = f"$top{self.names}"
        for _ in range(count):
            goto = f"(local.set $state (i32.const {self.random.randint(0, count)})) (br {top})"
            text += f"end {self.statement(depth)} (if (i32.and {AGAIN} {self.value('i32', 1)}) (then {goto}))"
        switch = f"(br_table {' '.join(map(str, range(count)))} (local.get $state))"
        return f"loop {top} {'block ' * count} {switch} {text} end"

    def statement(self, depth: int) -> str:
        roll, kind = self.random.random(), self.random.choice(self.kinds)
        if roll < 0.15 and self.labels:
            return self.branch(depth)
        if roll < 0.25 and self.callable:
            return self.call(self.random.randrange(self.callable), depth)
        if roll < 0.35 and depth > 0:
            return self.block("", depth - 1)
        if roll < 0.43 and depth > 0:
            return f"(loop {self.statements(depth - 1)} (br_if 0 {AGAIN}))" if roll < 0.4 else self.gotos(depth - 1)
        if roll < 0.5:
            pointer = f"$pointer{self.random.randrange(2)}"
            return f"(local.set {pointer} (i32.add (local.get {pointer}) (i32.const {self.random.randrange(200)})))"
        if roll < 0.7:
            return self.operation(None, depth)
        return f"(local.set {self.local(kind)} {self.value(kind, depth + 1)})"

    def statements(self, depth: int) -> str:
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 4)))

    def function(self, name: str, parameters: list[str], results: list[str], body: str) -> str:
        declarations = " ".join(f"(local ${kind}_{n} {kind})" for kind in self.kinds for n in range(LOCALS_PER_TYPE))
        copies = " ".join(f"(local.set {self.local(kind)} (local.get {n}))" for n, kind in enumerate(parameters))
        return f"""(func {name} (param {" ".join(parameters)}) (result {" ".join(results)}) {declarations}
            (local $turns i32) (local $state i32) (local $pointer0 i32) (local $pointer1 i32)
            (local.set $turns (i32.const 5)) (local.set $pointer0 (global.get $start))
            {copies} {body} {" ".join(self.value(kind, 2) for kind in results)})"""

    def module(self) -> str:
        parts = []
        for index, (parameters, results) in enumerate(self.signatures):
            self.callable = index
            parts.append(f"(type $t{index} (func (param {' '.join(parameters)}) (result {' '.join(results)})))")
            parts.append(self.function(f"$f{index}", parameters, results, f"{self.statements(3)} {self.statements(2)}"))
        calls = " ".join(self.call(index, 1) for index in range(FUNCTIONS))
        parts.append(self.function(MAIN, ["i32", "i64", "f64"], ["i32", "i64", "f32", "f64"], calls))
        return f"""(module (memory (export "memory") {self.random.choice(("1", "1 1", "1 2 shared"))})
            (global $start (export "start") (mut i32) (i32.const 0))
            (table funcref (elem {" ".join(f"$f{index}" for index in range(FUNCTIONS))})) {" ".join(parts)})"""


class ModernGenerator(Generator):
    """Adds structs, arrays, casts, exceptions, tail calls and a second memory with 64-bit addresses."""

    PRELUDE = """(type $Box (sub (struct (field $i32 (mut i32)) (field $i64 (mut i64)) (field $f32 (mut f32))
            (field $f64 (mut f64)) (field $next (mut anyref)))))
        (type $Crate (sub $Box (struct (field (mut i32)) (field (mut i64)) (field (mut f32)) (field (mut f64))
            (field (mut anyref)) (field i8))))
        (type $Row (array (mut i16))) (tag $alarm (param i32))"""
    # The two are now and then the same struct.
    BOXES = (*["(local.get $box)", "(local.get $twin)"] * 4, "(local.tee $twin (local.get $box))")
    CLASSES = ("(ref $Box)", "(ref null $Box)", "(ref $Crate)", "(ref $Row)", "i31ref", "(ref eq)", "(ref struct)")

    def box(self, depth: int) -> str:
        if depth < 0 or self.random.random() < 0.8:
            return self.random.choice(self.BOXES)
        fields = f"{' '.join(self.value(kind, 0) for kind in self.kinds)} {self.reference(depth - 1)}"
        return self.random.choice((f"(struct.new $Box {fields})", f"(struct.new $Crate {fields} (i32.const 1))"))

    def reference(self, depth: int) -> str:
        plain = ("(local.get $any)", "(local.get $row)", "(ref.null any)", "(struct.get $Box $next (local.get $box))")
        return self.random.choice((*plain, self.box(depth), f"(ref.i31 {self.value('i32', 0)})"))

    def index(self, depth: int) -> str:
        return f"(i32.and {self.value('i32', depth)} (i32.const {7 if self.random.random() < 0.99 else 15}))"

    def far_address(self, depth: int) -> str:
        return f"(i64.and {self.value('i64', depth)} (i64.const {0xFF if self.random.random() < 0.99 else -1}))"

    def value(self, kind: str, depth: int) -> str:
        roll, depth = self.random.random(), depth - 1
        if depth < 0 or roll > 0.25:
            return super().value(kind, depth + 1)
        if kind == "i64" and roll < 0.1:
            return f"(i64.load16_s $far offset=3 {self.far_address(depth)})"
        if kind != "i32" or roll < 0.08:
            return f"(struct.get $Box ${kind} {self.box(depth)})"
        if roll < 0.13:
            return f"(array.get_{self.random.choice('su')} $Row (local.get $row) {self.index(depth)})"
        if roll < 0.2:
            return f"(ref.test {self.random.choice(self.CLASSES)} {self.reference(depth)})"
        call = self.call(self.random.randrange(self.callable), depth) if self.callable else ""
        throw = f"(if {self.value('i32', depth)} (then (throw $alarm {self.value('i32', depth)})))"
        return f"(block (result i32) (try_table (catch $alarm 0) {call} {throw}) {self.value('i32', depth)})"

    def field_update(self, kind: str, depth: int) -> str:
        read = f"(local.tee {self.local(kind)} (struct.get $Box ${kind} {self.box(depth)}))"
        return f"(struct.set $Box ${kind} {self.box(depth)} ({kind}.add {read} {self.value(kind, min(depth, 1))}))"

    def statement(self, depth: int) -> str:
        roll, kind = self.random.random(), self.random.choice(self.kinds)
        if roll > 0.3:
            return super().statement(depth)
        if roll < 0.07:
            return " ".join(self.field_update(kind, depth) for _ in range(self.random.choice((1, 5))))
        if roll < 0.11:
            return f"(struct.set $Box $next (local.get $box) {self.reference(depth)})"
        if roll < 0.15:
            return f"(array.set $Row (local.get $row) {self.index(depth)} {self.value('i32', depth)})"
        if roll < 0.18:
            return f"(i32.store $far {self.far_address(depth)} {self.value('i32', depth)})"
        if roll < 0.24:
            return f"(local.set $any {self.reference(depth)})"
        if roll < 0.245:
            return f"(local.set $box (ref.cast (ref null $Box) {self.reference(depth)}))"
        cast = f"(br_on_cast 0 anyref (ref $Box) {self.reference(depth)})"
        return f"(local.set $box (block (result (ref null $Box)) (drop {cast}) {self.box(depth)}))"

    def function(self, name: str, parameters: list[str], results: list[str], body: str) -> str:
        start = "(local.set $box (struct.new_default $Box)) (local.set $row (array.new_default $Row (i32.const 8)))"
        start += "(local.set $twin (struct.new_default $Box))"
        for index, (wanted, given) in enumerate(self.signatures[: self.callable]):
            if given == results and name != MAIN:
                arguments = " ".join(self.value(kind, 1) for kind in wanted)
                body += f"(if {self.value('i32', 1)} (then (return_call $f{index} {arguments})))"
        declarations = "(local $box (ref null $Box)) (local $twin (ref null $Box)) (local $row (ref null $Row))"
        declarations += "(local $any anyref)"
        text = super().function(name, parameters, results, f"{start} {body}")
        return text.replace("(local $turns i32)", f"{declarations} (local $turns i32)")

    def module(self) -> str:
        return f"{super().module().removesuffix(')')} (memory $far i64 1) {self.PRELUDE})"


def random_module(seed: int) -> str:
    return Generator(seed, has_vectors=seed % 2 == 0).module()


def modern_module(seed: int) -> str:
    return ModernGenerator(seed, has_vectors=False).module()
