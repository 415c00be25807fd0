"""Random valid modules, as text. They nest control in expressions, reuse locals, and now and then trap."""

import random

from jsengine.wasm.operations import OPERATIONS

TYPES = ("i32", "i64", "f32", "f64", "v128")
LOCALS_PER_TYPE = 3
FUNCTIONS = 5
# A NaN's sign and payload are the engine's choice, so nothing here may show them.
SHOWING_NAN_BITS = ("reinterpret_f", "copysign", "f32.store", "f64.store", "f32x4", "f64x2")
CANDIDATES = [
    operation
    for operation in OPERATIONS.values()
    if operation.code is not None and not any(part in operation.name for part in (*SHOWING_NAN_BITS, "wait", "relaxed"))
]
AGAIN = "(i32.gt_s (local.tee $turns (i32.sub (local.get $turns) (i32.const 1))) (i32.const 0))"
INTEGERS = (0, 1, -1, 7, 8, 31, 64, 255, 65528, 65535, 2**31 - 1, -(2**31))


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.signatures = [(self.types(8), self.types(3)) for _ in range(FUNCTIONS)]
        self.callable = 0
        self.names = 0
        self.labels: list[tuple[str, str]] = []

    def types(self, most: int) -> list[str]:
        return self.random.choices(TYPES, (4, 2, 1, 1, 1), k=self.random.randint(0, most))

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
        suitable = [each for each in CANDIDATES if (each.result and each.result.value_type) == kind]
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
        roll, kind = self.random.random(), self.random.choice(TYPES)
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
        declarations = " ".join(f"(local ${kind}_{n} {kind})" for kind in TYPES for n in range(LOCALS_PER_TYPE))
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
        parts.append(self.function('(export "main")', ["i32", "i64", "f64"], ["i32", "i64", "f32", "f64"], calls))
        return f"""(module (memory (export "memory") {self.random.choice(("1", "1 1", "1 2 shared"))})
            (global $start (export "start") (mut i32) (i32.const 0))
            (table funcref (elem {" ".join(f"$f{index}" for index in range(FUNCTIONS))})) {" ".join(parts)})"""


def random_module(seed: int) -> str:
    return Generator(seed).module()
