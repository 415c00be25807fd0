"""Generates programs that make an optimizer guess, and then prove its guesses wrong.

A program's functions are called in rounds. The first rounds pass small integers, and later ones ever stranger values
while prototypes and globals change. Its result is a log of all that the functions returned, threw and left behind.

`python -m tests.jit.programs FIRST LAST` compares the tiers on that range of seeds.
"""

import random
import sys
from collections.abc import Callable

import jsengine
from tests.modes import MODES, Mode

PRELUDE = """
var log = [], total = 0, scale = 3, shared;
let bias = 1;
function Point(x, y) { this.x = x; this.y = y; }
Point.prototype.sum = function (k) { return this.x - this.y * k; };
Point.prototype.z = 5;
function Wide(x) { this.a = 1; this.y = 2; this.x = x; if (x === 3) return { x: 7, y: 8, sum() { return 1; } }; }
Wide.prototype.sum = function (k) { return this.x ^ k; };
class Base { #hidden; constructor(x) { this.#hidden = x; this.y = 1; } get x() { return this.#hidden; }
  set x(v) { this.#hidden = v; } sum(k) { return this.x % k; } }
class Derived extends Base { constructor(x) { super(x); this.z = x; } sum(k) { return super.sum(k) - 1; } }
function factory() { return function () { this.start.apply(this, arguments); }; }
var Made = factory(), Other = factory();
Made.prototype = { start(x, y) { this.x = x; this.y = y; }, sum(k) { return k * this.y; } };
Other.prototype = { start(x) { this.y = x; this.x = 2; }, sum(k) { return -k; } };
function count() { return arguments.length - arguments[1]; }
function rest(first, ...others) { return others[0] * first - arguments.length; }
function fussy(v) { if (v === 2 || v !== v) throw v; return v; }
function* pair(v) { for (let i = 0; i < 3; i++) yield v - i; }
var meddler = { valueOf() { shared.length = 2; scale++; return 2; } };
function show(v, depth = 0) {
  if (typeof v === "function") return "function";
  if (typeof v === "string") return JSON.stringify(v.slice(0, 40)) + v.length;
  if (typeof v !== "object" || v === null) return Object.is(v, -0) ? "-0" : typeof v + String(v);
  if (v instanceof Error) return v.name + v.message.slice(0, 60);
  return depth > 1 ? "" : "{" + Object.keys(v).slice(0, 12).map(k => k + ":" + show(v[k], depth + 1)) + "}";
}
"""
INTEGERS = ["0", "1", "2", "3", "4", "5", "7", "-1", "-3", "31", "33", "255"]
NUMBERS = [
    "2147483647",
    "-2147483648",
    "1073741824",
    "4294967295",
    "0.5",
    "-1.5",
    "-0",
    "NaN",
    "1e21",
    "Infinity",
    "1e10",
]
OTHERS = ['"1"', '"ab"', '""', '"x"', "true", "false", "null", "undefined", "meddler", "[1]", '"\\u0394b"']
OBJECTS = [
    *("new Point({}, 2)", "new Wide({})", "new Base({})", "new Derived({})", "new Made({}, 1)", "new Other({})"),
    *("({{ x: {}, y: 1, sum: count }})", "Object.freeze(new Point({}, 1))"),
]
ARRAYS = [
    *(
        "[1, 2, 3, 4, 5]",
        "[0.5, 2, 3.5, 4]",
        "[1, , 3, , 5]",
        '[1, "b", null, 4]',
        "Object.freeze([4, 5, 6])",
        '"hello"',
    ),
    *(f"new {name}Array([1, 200, -3, 4e9, 5.5])" for name in ("Int8", "Uint8Clamped", "Uint16", "Int32", "Uint32")),
    *(f"new {name}Array([1, 2.1, -3, NaN, 5])" for name in ("Float32", "Float64")),
]
UPSETS = [
    *("scale = 2.5", "bias = 4", "Point.prototype.z = 6", "Point.prototype.sum = function (k) { return k; }"),
    *("Array.prototype[3] = 9", "Math.abs = Math.sign", "Wide.prototype = Point.prototype", "count = rest"),
    "Object.defineProperty(Point.prototype, 'y', { get() { return 3; }, set(v) { total++; }, configurable: true })",
    "Object.defineProperty(Point, Symbol.hasInstance, { value: v => v === 1, configurable: true })",
]
OPERATORS = ["-", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]
MASKS = ["& 1", "& 0xffff", "& 0x7fffffff", ">> 1", ">> 16", ">>> 1", ">>> 17", "<< 16", "| 0"]
RELATIONS = ["<", ">", "<=", ">=", "==", "!=", "===", "!=="]
MATH = ["floor", "ceil", "round", "trunc", "abs", "sqrt", "fround", "clz32", "sign"]
JUMPS = ["break", "continue", "return u"]
LAST_CASES = "case 3: case 4: default: u--;"
VARIABLES = ["u", "v", "w"]
FUNCTION_COUNT = 4
ROUND_COUNT = 14


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.callable = 0
        self.counters: list[str] = []
        self.names = 0

    def leaf(self) -> str:
        """Never grows, so that adding one makes no string grow fast."""
        chance = self.random.random()
        if chance < 0.55:
            return self.pick(["a", "b", *self.counters, *self.counters])
        return f"({self.pick(INTEGERS if chance < 0.92 else NUMBERS if chance < 0.98 else OTHERS)})"

    def place(self) -> str:
        index = self.pick([f"{self.leaf()} & 3", self.leaf(), "1", "list.length - 1"])
        return self.pick(
            [*VARIABLES * 3, "o.x", "o.y", "p.x", f"list[{index}]", f"shared[{index}]", "total", "captured"]
        )

    def condition(self, depth: int) -> str:
        def e() -> str:
            return self.expression(depth - 1)

        forms: list[Callable[[], str]] = [
            *[lambda: f"{e()} {self.pick(RELATIONS)} {e()}"] * 5,
            e,
            lambda: f"!{e()}",
            lambda: f'typeof {e()} === "{self.pick(["number", "string", "object", "undefined", "function"])}"',
            lambda: f"{self.pick(['o', 'p', 'a'])} instanceof {self.pick(['Point', 'Base', 'Wide'])}",
            lambda: f"{e()} == null",
        ]
        return f"({self.pick(forms)()})"

    def expression(self, depth: int) -> str:
        if depth <= 0:
            return self.pick([self.leaf, self.place])()

        def e() -> str:
            return self.expression(depth - self.pick([1, 1, 2]))

        forms: list[Callable[[], str]] = [
            *[lambda: f"{e()} {self.pick(OPERATORS)} {e()}"] * 5,
            *[lambda: f"{e()} + {self.leaf()}"] * 3,
            lambda: f"({e()} {self.pick('-*/%')} {e()}) {self.pick(['| 0', '>>> 0', '& 255'])}",
            lambda: f"(({e()} | 0) + ({e()} >>> 0)) | 0",
            *[lambda: f"({e()} {self.pick(MASKS)}) {self.pick('-+*')} ({e()} {self.pick(MASKS)})"] * 2,
            lambda: f"{self.pick('-~+')} {e()}",
            lambda: f"{self.condition(depth)} ? {e()} : {e()}",
            lambda: self.condition(depth),
            lambda: f"{e()} {self.pick(['&&', '||', '??'])} {e()}",
            lambda: self.pick([f"{self.place()}++", f"--{self.place()}"]),
            lambda: f"Math.{self.pick(MATH)}({e()})",
            lambda: f"Math.{self.pick(['min', 'max', 'imul', 'pow'])}({e()}, {e()})",
            lambda: self.pick(["o.z", "p.y", "scale", "bias", "list.length", "peek()"]),
            lambda: f"{self.pick('op')}.sum({e()})",
            lambda: f"{self.pick(OBJECTS).format(e())}.{self.pick(['x', 'y', 'sum(2)'])}",
            lambda: f"{self.pick(['count(', 'rest(', 'fussy(', 'Point.prototype.sum.call(p, '])}{e()}, {e()})",
            lambda: f"[{e()}, {e()}][{self.leaf()} & 1]",
            lambda: f'"te\\u0394t".{self.pick(["charCodeAt", "charAt"])}({e()})',
            lambda: f"(k => k - {e()})({e()})",
            lambda: f"f{self.random.randrange(self.callable)}({e()}, {e()}, p, list)" if self.callable else e(),
        ]
        return f"({self.pick(forms)()})"

    def loop(self, depth: int) -> str:
        self.names += 1
        name = f"i{self.names}"
        head = self.pick(
            [
                f"for (let {name} = 0; {name} < 4; {name}++)",
                f"for (var {name} = {self.leaf()} & 3; {name} >= 0; {name} -= 1)",
                f"for (let {name} = 0; {name} < list.length && {name} < 5; {name}++)",
                f"for (const {name} of {self.pick(['[a, 2, b]', 'list.slice(0, 4)', 'pair(a)'])})",
                f"for (const {name} in p)",
            ]
        )
        self.counters.append(name)
        body = self.block(depth - 1)
        self.counters.pop()
        return f"{head} {body}"

    def statement(self, depth: int) -> str:
        def e() -> str:
            return self.expression(2)

        def block() -> str:
            return self.block(depth - 1)

        forms: list[Callable[[], str]] = [
            *[lambda: f"{self.place()} {self.pick(['=', '=', '-=', '^=', '*='])} {e()};"] * 6,
            lambda: f"{self.place()} += {self.leaf()};",
            lambda: f"p = {self.pick([*OBJECTS, 'o']).format(e())};",
            lambda: f"[u, w = 2] = [{e()}, {e()}];",
            lambda: self.pick([f"shared.push({e()});", "v = shared.pop();", "bump();", "({ x: u, y: v } = p);"]),
            lambda: f"if {self.condition(1)} {self.pick(JUMPS) if self.counters else 'return v'};",
        ]
        if depth > 0:
            forms += [
                *[lambda: f"if {self.condition(2)} {block()} else {block()}"] * 2,
                *[lambda: self.loop(depth)] * 4,
                lambda: f"try {block()} catch (error) {{ w = show(error).length; }}",
                lambda: f"try {block()} finally {block()}",
                lambda: f"switch ({e()}) {{ case 0: {block()} case 1: case 2: {block()} break; {LAST_CASES} }}",
            ]
        return self.pick(forms)()

    def block(self, depth: int) -> str:
        return f"{{ {' '.join(self.statement(depth) for _ in range(self.random.randint(1, 3)))} }}"

    def function(self, number: int) -> str:
        self.callable = number
        return f"""function f{number}(a, b, o, list) {{ {self.pick(["", '"use strict";'])}
  let u = a, v = 1, w = {self.pick(["b", "0.5", "2"])}, p = new Point(a, b), captured = 2;
  const peek = () => captured, bump = () => {{ captured = captured ^ 5; }};
  {self.block(self.pick([0, 1, 2]))}
  {self.block(self.pick([1, 2]))}
  return {self.pick(["u - v * w", "[u, v, w, p]", "u", "p"])};
}}"""

    def rounds(self) -> str:
        lines = []
        first_object, first_array = self.pick(OBJECTS), self.pick(ARRAYS[:2] * 3 + ARRAYS)
        for number in range(ROUND_COUNT):
            calm = number < 5 or self.random.random() < 0.4
            values = INTEGERS if calm else INTEGERS + NUMBERS if number < 10 else INTEGERS + NUMBERS + OTHERS
            owner = (first_object if calm else self.pick(OBJECTS)).format(self.pick(values))
            array = first_array if calm else self.pick(ARRAYS)
            if not calm and self.random.random() < 0.4:
                lines.append(f"{self.pick(UPSETS)};")
            lines.append(f"round({self.pick(values)}, {self.pick(values)}, () => {owner}, () => {array});")
        return "\n".join(lines)

    def program(self) -> str:
        functions = "\n".join(map(self.function, range(FUNCTION_COUNT)))
        return f"""{PRELUDE}{functions}
function round(a, b, makeObject, makeList) {{
  for (const f of [{", ".join(f"f{number}" for number in range(FUNCTION_COUNT))}]) {{
    const o = makeObject(), list = makeList();
    total = 0; shared = [1, 2, 3, 4];
    try {{ log.push(show(f(a, b, o, list))); }} catch (error) {{ log.push("threw " + show(error)); }}
    log.push(show([o, list, total, shared, scale]));
  }}
}}
{self.rounds()}
log.join("\\n");"""


def run(program: str, mode: Mode) -> str:
    with mode.active(), jsengine.Context(jit=mode.jit) as js:
        return str(js.eval(program))


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
        source = Generator(seed).program()
        if run(source, MODES["interpreter"]) != run(source, MODES["eager-jit"]):
            print(f"seed {seed} differs", flush=True)
