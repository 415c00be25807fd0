"""Expands the grammar into programs.

A program's functions are called in rounds. The first rounds pass small integers and the same kinds of object, and later
ones ever stranger values while prototypes and globals change. Once its jobs have run, `trace` holds all that the
functions returned, threw and left behind.
"""

import itertools
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

from tests.jit.programs.grammar import BIG_KERNELS, CORE, INTEGERS, KERNELS, NUMBERS, OTHERS, SUSPENSION, THEMES, Rules

PRELUDE = Path(__file__).with_name("prelude.js").read_text(encoding="utf-8")
DECLARATIONS = re.split(r"^(?=(?:async|var|let|class|function)\b)", PRELUDE, flags=re.M)[1:]
PLACEHOLDER = re.compile(r"\$(?:\[([^]]*)\]|([A-Za-z_]+))")
KEYWORDS = {"plain": "function", "generator": "function*", "async": "async function"}
KEYWORDS["async_generator"] = "async function*"
DRIVERS = {"generator": "drive", "async_generator": "driveAsync"}
FUNCTION_COUNT = 3
ROUND_COUNT = 14
CALM_ROUNDS = 5
NUMERIC_ROUNDS = 10
MISCHIEF_KINDS = 10
# How often a rule takes a theme's form rather than one of the core's.
THEME_SHARE = 0.45
LOCALS = "let u = a, v = 1, w = $[b 0.5 2];"
FUNCTION_BODY = f"""{{
$directive
if (fuel-- < 0) return 0;
{LOCALS}
let p = new Point(a, b), q = {{ x: a, y: 1 }}, r = q, t = [a, b], captured = 2;
const peek = () => captured, bump = () => {{ captured = captured ^ 5; }};
$block
$block
"""
RESULTS = ["u - v * w", "[u, v, w, p]", "[u, v, w, q.x, r.y]", "[u, q, r, t]", "u", "p"]


@dataclass(frozen=True)
class Scope:
    """Where in a program a form is being expanded."""

    kind: str = "plain"
    statement_depth: int = 0
    expression_depth: int = 0
    counters: tuple[str, ...] = ()
    is_in_loop: bool = False
    new_name: str = ""
    values: tuple[str, ...] = ()


def with_prelude(program: str) -> str:
    """Puts before the program the declarations that it needs."""
    declarations = {re.findall(r"\w+", text.removeprefix("async"))[1]: text for text in DECLARATIONS}
    needed, unread = set(), ["trace bias", program]
    while unread:
        names = set(re.findall(r"\w+", unread.pop())).intersection(declarations) - needed
        needed |= names
        unread += [declarations[name] for name in names]
    return "".join(text for name, text in declarations.items() if name in needed) + program


class Expander:
    """`$name` is expanded by the method `expand_name`, or else by the rule of that name."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.themes: list[Rules] = []
        self.serials = itertools.count(1)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def form_of(self, rule: str) -> str:
        themed = [theme[rule] for theme in self.themes if rule in theme]
        return self.pick(self.pick(themed) if themed and (rule not in CORE or self.chance(THEME_SHARE)) else CORE[rule])

    def expand(self, form: str, scope: Scope) -> str:
        if re.search(r"\$i\b", form):
            scope = replace(scope, new_name=f"i{next(self.serials)}")

        def fill(placeholder: re.Match[str]) -> str:
            words, rule = placeholder.groups()
            if words:
                return self.pick(words.split())
            method = getattr(self, f"expand_{rule}", None)
            return method(scope) if method else self.expand(self.form_of(rule), scope)

        return PLACEHOLDER.sub(fill, form)

    def expand_i(self, scope: Scope) -> str:
        return scope.new_name

    def rounds(self) -> list[tuple[bool, Scope]]:
        """Whether each round is like the first, and the values that it may pass."""
        rounds = []
        for number in range(ROUND_COUNT):
            is_calm = number < CALM_ROUNDS or self.chance(0.3)
            values = INTEGERS + NUMBERS * (not is_calm) + OTHERS * (not is_calm and number >= NUMERIC_ROUNDS)
            rounds.append((is_calm, Scope(values=tuple(INTEGERS if self.chance(0.4) else values))))
        return rounds

    def expand_value(self, scope: Scope) -> str:
        return self.pick(scope.values) if scope.values else self.expand_e(scope)

    def expand_e(self, scope: Scope) -> str:
        if scope.expression_depth <= 0:
            return self.expand(self.pick(["$leaf", "$place"]), scope)
        depth = scope.expression_depth - self.pick([1, 1, 2])
        return self.expand("($expression)", replace(scope, expression_depth=depth))

    def mischief(self, is_calm: bool) -> int:
        return 0 if is_calm or self.chance(0.3) else self.random.randint(1, MISCHIEF_KINDS)

    def finish(self, functions: list[str], rounds: list[str], entries: list[str]) -> str:
        lines = [*functions, "play([", *(f"() => {{ {text} }}," for text in rounds), "], ["]
        return with_prelude("\n".join([*lines, *(f"{entry}," for entry in entries), "]);\n"]))


class Generator(Expander):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.themes = self.random.sample(THEMES, self.pick([0, 1, 1, 1, 2, 2, 2, 3, 4]))
        self.kinds: list[str] = []

    def expand_leaf(self, scope: Scope) -> str:
        """Never grows, so that adding one makes no string grow fast."""
        return self.pick(["a", "b", *scope.counters * 2]) if self.chance(0.55) else self.expand("$constant", scope)

    def expand_closed(self, scope: Scope) -> str:
        """An expression inside an arrow function."""
        depth = max(scope.expression_depth, self.pick([0, 1]))
        return self.expand_e(replace(scope, kind="plain", expression_depth=depth))

    def expand_statements(self, scope: Scope) -> str:
        """The body of an arrow function, which may have variables of its own."""
        inner = replace(scope, kind="plain", is_in_loop=False, statement_depth=0)
        statement = self.expand("$simple", replace(inner, expression_depth=scope.expression_depth - 1))
        return f"{{\n{self.expand(self.pick([LOCALS, '']), inner)}\n{statement}\nreturn {self.expand_e(inner)};\n}}"

    def expand_block(self, scope: Scope) -> str:
        inner = replace(scope, statement_depth=scope.statement_depth - 1, expression_depth=2)
        forms = ["$compound" if inner.statement_depth >= 0 and self.chance(0.5) else "$simple" for _ in range(3)]
        return self.expand("\n".join(["{", *forms[: self.pick([1, 2, 2, 3])], "}"]), inner)

    def expand_body(self, scope: Scope) -> str:
        return self.expand_block(replace(scope, counters=(*scope.counters, scope.new_name), is_in_loop=True))

    def expand_jump(self, scope: Scope) -> str:
        return self.pick(["break", "continue", "return u"]) if scope.is_in_loop else "return v"

    def expand_pause(self, scope: Scope) -> str:
        return self.expand("$e" if scope.kind == "plain" else f"($in_{scope.kind})", scope)

    def expand_call(self, scope: Scope) -> str:
        """Only of an earlier function, so that none recurses."""
        if not self.kinds:
            return self.expand_e(scope)
        number = self.random.randrange(len(self.kinds))
        kind, callee = self.kinds[number], f"f{number}($e, $e, p, list)"
        if kind == scope.kind != "plain":
            return self.expand(f"({'await' if kind == 'async' else 'yield*'} {callee})", scope)
        form = self.form_of(f"call_{kind}").replace("$callee", callee)
        return self.expand(f"note({form})" if kind == "plain" and self.chance(0.2) else f"+{form}", scope)

    def function(self) -> str:
        kind = self.form_of("kind") if SUSPENSION in self.themes else "plain"
        body = self.expand(FUNCTION_BODY, Scope(kind, statement_depth=self.pick([1, 1, 2])))
        self.kinds.append(kind)
        return f"{KEYWORDS[kind]} f{len(self.kinds) - 1}(a, b, o, list) {body}return {self.pick(RESULTS)};\n}}"

    def program(self) -> str:
        functions = [self.function() for _ in range(FUNCTION_COUNT)]
        usual = {"$object": self.form_of("object")}
        usual |= {rule: self.expand(rule, Scope()) for rule in ("$list", "$plain_array", "$text")}
        rounds = []
        for is_calm, scope in self.rounds():
            owner, array, items, text = (form if is_calm or self.chance(0.6) else rule for rule, form in usual.items())
            upset = "$upset;" if not is_calm and self.chance(0.3) else ""
            state = f"mischief = {self.mischief(is_calm)}; items = {items.replace('$plain', '$odd')}; text = {text};"
            rounds.append(self.expand(f"{state} {upset} return [$value, $value, {owner}, {array}];", scope))
        entries = [
            f"(...all) => {DRIVERS[kind]}(f{number}(...all), mischief - 1 >> 1)" if kind in DRIVERS else f"f{number}"
            for number, kind in enumerate(self.kinds)
        ]
        return self.finish(functions, rounds, entries)


class KernelGenerator(Expander):
    """Element-wise loops over typed arrays."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.themes = [KERNELS | BIG_KERNELS if self.chance(0.05) else KERNELS]

    def expand_term(self, scope: Scope) -> str:
        if scope.expression_depth <= 0 or self.chance(0.2):
            return self.expand("$operand", scope)
        return self.expand("($formula)", replace(scope, expression_depth=scope.expression_depth - 1))

    def function(self, number: int) -> str:
        body = self.expand("let sum = $[0 0 0.5 s];\n$passes", Scope(expression_depth=self.pick([1, 1, 2, 3])))
        return f"function f{number}(out, x, y, n, k, s) {{\n{body}\nreturn sum;\n}}"

    def array(self, kind: str, length: str, is_calm: bool, is_source: bool) -> str:
        values = "[$value, $value, $value, $value, $value]"
        if is_calm or self.chance(0.5):
            return f"view({kind}, {length}, {values})"
        forms = [
            *(f"view({kind}, $length, {values})", f"view($Kind, {length}, {values})"),
            f"view({kind}, 70, {values}).subarray($[1 2 3])",
            f"resizable({kind}, {length}, {values}, $[true false])",
        ]
        if is_source:
            forms += ["out", f"Array.from(view({kind}, {length}, {values}))"]
            forms += [f"overlap(out, {kind}, $[0 1 2 5])"] * 3
        return self.pick(forms)

    def program(self) -> str:
        functions = [self.function(number) for number in range(FUNCTION_COUNT)]
        kinds = [self.form_of("Kind") for _ in range(3)]
        kinds = kinds[:1] * 3 if self.chance(0.5) else kinds
        rounds = []
        for is_calm, scope in self.rounds():
            length = self.form_of("length") if rounds else "40"
            out, x, y = (self.array(kind, length, is_calm, place > 0) for place, kind in enumerate(kinds))
            # A source that starts before the target reads what the loop has just written.
            shift = "" if is_calm or self.chance(0.6) else "out = out.subarray($[1 2 4 9]);"
            harm = "" if is_calm or self.chance(0.85) else "fuel = 17; upset($[out x y]);"
            state = f"mischief = {self.mischief(is_calm)}; items = []; let out = {out}, x = {x}, y = {y};"
            count = length if is_calm or self.chance(0.7) else "$length"
            operands = f"[out, x, y, {count}, $[0 0 1 2], $value]"
            rounds.append(self.expand(f"{state} {shift} {harm} return {operands};", scope))
        return self.finish(functions, rounds, [f"f{number}" for number in range(FUNCTION_COUNT)])
