"""Random programs that always end, and whose value is a trace of all that they computed.

They aim at what the generator can get wrong: assignments inside operands, exits through handlers and iterators,
captured and uninitialized variables, and suspension in the middle of an expression.
"""

import json
import random
from collections.abc import Iterator
from contextlib import contextmanager

PRELUDE = """
var trace = [], deferred = [], fuel = 300;
function show(x) {
  if (x instanceof Error) return x.name;
  if (typeof x === "function") return "function " + x.name;
  if (typeof x === "string") return JSON.stringify(x.slice(0, 20));
  if (typeof x === "object" && x) return Array.isArray(x) ? "array " + x.length : "object";
  return Object.is(x, -0) ? "-0" : String(x);
}
function log(...values) { trace.push(values.map(show).join()); return values[0]; }
function more() { return fuel-- > 0; }
function items(...values) {
  return {
    [Symbol.iterator]() { return this; },
    next: () => values.length ? { value: values.shift() } : { done: true },
    return() { log("closed"); return {}; },
  };
}
function attempt(action) { try { return more() ? action(1, 2) : 0; } catch (error) { log(error); } }
function finish() {
  deferred.splice(0, 8).forEach(action => log(attempt(action)));
  return trace.join("\\n");
}
var box = { p: 1, q: "2", 0: 3, method(...values) { return log(this === box, ...values); } };
"""
CALLING_DRIVER = """
for (const [a, b] of [[1, 2], [3, 4], [0.5, "b"], [2147483647, null]]) {
  try { log(main.call(box, a, b)); } catch (error) { log("uncaught", error); }
}
finish();
"""
STEPPING_DRIVER = """
try {
  const run = main.call(box, 1, "b");
  for (let step = 0, result = {}; !result.done && step < 20; step++) {
    result = step === STOP ? run.return("stopped") : step === THROW ? run.throw("thrown") : run.next(step);
    log(result.value);
  }
} catch (error) { log("uncaught", error); }
finish();
"""
LITERALS = "0 1 2 3 -1 1.5 2147483647 's' '' '1' null undefined true false NaN".split()
BINARY = ("+", "+", "-", "*", "%", "&", "|", "<<", ">>>", "<", ">", "<=", ">=", "==", "!=", "===", "!==")
ASSIGNMENTS = ("=", "=", "=", "+=", "-=", "|=", "&&=", "||=", "??=")


class ProgramWriter:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = ["a", "b", "c", "d"]
        self.exits: list[str] = []
        self.can_yield = self.random.random() < 0.5
        self.serial = 0
        self.strict = self.random.random() < 0.5

    def fresh(self, prefix: str) -> str:
        self.serial += 1
        return f"{prefix}{self.serial}"

    def name(self) -> str:
        return self.random.choice(self.names[-6:] if self.random.random() < 0.7 else self.names)

    def target(self, depth: int) -> str:
        roll = self.random.random()
        if roll < 0.75:
            return self.name()
        return f"box.{self.random.choice('pq')}" if roll < 0.9 else f"box[{self.expression(depth)} & 1]"

    def pattern(self, depth: int) -> str:
        def element() -> str:
            return self.target(depth) + (f" = {self.expression(depth)}" if self.random.random() < 0.4 else "")

        if self.random.random() < 0.5:
            rest = self.random.choice(("", f", ...{self.name()}"))
            return f"[{element()}, , {element()}{rest}]"
        return f"{{p: {element()}, [{self.expression(depth)} & 1]: {element()}}}"

    def expressions(self, depth: int) -> str:
        return ", ".join(self.expression(depth) for _ in range(self.random.randint(1, 5)))

    @contextmanager
    def inner_function(self, *parameters: str) -> Iterator[None]:
        outer = self.names, self.exits, self.can_yield
        self.names, self.exits, self.can_yield = [*self.names, *parameters], [], False
        yield
        self.names, self.exits, self.can_yield = outer

    def function_tail(self, depth: int, has_arguments: bool = True) -> str:
        """Parameters, an arrow unless the function has arguments of its own, and a body."""
        first, second = self.fresh("p"), self.fresh("p")
        with self.inner_function(first, second):
            default = f" = {self.expression(depth)}" if self.random.random() < 0.4 else ""
            redeclared = f"var {first};" if self.random.random() < 0.2 else ""
            with self.inner_function(*["arguments[0]"] * has_arguments):
                body = f"{redeclared} {self.statements(depth - 1)} return {self.expression(depth)};"
        return f"({first}, {second}{default}) {'' if has_arguments else '=>'} {{ {body} }}"

    def closure(self, depth: int) -> str:
        roll = self.random.random()
        if roll < 0.4:
            return f"({self.function_tail(depth, False)})({self.expression(depth)})"
        if roll < 0.7:
            return f"deferred.push(function {self.function_tail(depth)})"
        with self.inner_function():
            if roll < 0.85:
                return f"eval({json.dumps(self.expression(depth))})"
        field = self.name().replace("arguments[0]", "a")
        return f"attempt(new class {{ #held = {field}; run = () => this.#held; }}().run)"

    def expression(self, depth: int) -> str:
        pick = self.random.choice
        if depth <= 0 or self.random.random() < 0.2:
            return self.name() if self.random.random() < 0.65 else pick(LITERALS)
        depth -= 1

        def inner() -> str:
            return self.expression(depth)

        forms = [
            *[lambda: f"({inner()} {pick(BINARY)} {inner()})"] * 4,
            *[lambda: f"({self.target(depth)} {pick(ASSIGNMENTS)} {inner()})"] * 3,
            lambda: f"({inner()} {pick(BINARY)} {inner()} {pick(BINARY)} {inner()})",
            lambda: f"({inner()} {pick(('&&', '||'))} {inner()} {pick(('&&', '||'))} {inner()})",
            lambda: f"({inner()} ?? {inner()})",
            lambda: f"({inner()} ? {inner()} : {inner()})",
            lambda: f"({pick(('!', '-', '+', '~', 'typeof', 'void'))} {inner()})",
            lambda: f"(typeof {inner()} {pick(('===', '!='))} '{pick(('number', 'string', 'object', 'undefined'))}')",
            lambda: f"({self.target(depth)}{pick(('++', '--'))})",
            lambda: f"({pick(('++', '--'))}{self.target(depth)})",
            lambda: f"({self.expressions(depth)})",
            lambda: f"{pick(('log', 'box.method', 'box?.method', 'box.absent?.'))}({self.expressions(depth)})",
            lambda: f"log(...[{self.expressions(depth)}], {inner()})",
            lambda: f"({{p: {inner()}, q: {inner()}, [{inner()} & 1]: {inner()}}}).{pick('pq')}",
            lambda: f"log({self.pattern(depth)} = {pick(('box', 'items(' + self.expressions(depth) + ')'))}, 0)",
            lambda: f"`${{{inner()}}}-${{{inner()}}}`.length",
            lambda: f"({inner()})?.length",
            lambda: self.closure(depth) if self.random.random() < 0.7 else inner(),
            lambda: f"(yield{pick(('', '', '* items'))}({inner()}))" if self.can_yield else inner(),
        ]
        return pick(forms)()

    def body(self, depth: int, names: tuple[str, ...] = (), exits: tuple[str, ...] = ()) -> str:
        outer = self.names, self.exits
        self.names, self.exits = [*self.names, *names], [*self.exits, *exits]
        text = f"{{ {self.statements(depth)} }}"
        self.names, self.exits = outer
        return text

    def loop(self, depth: int) -> str:
        label, name = self.fresh("loop"), self.fresh("v")
        kind = self.random.choice(("let", "const", "var"))
        body = self.body(depth, (name,), (f"break {label}", f"continue {label}", "break", "continue"))
        heads = (
            f"for ({kind.replace('const', 'let')} {name} = 0; more() && {name} < 3; {name}++) {body}",
            f"for ({kind} {name} of items({self.expressions(1)})) {body}",
            f"for ({kind} [{name}] of [[1], 'xy']) {body}",
            f"for ({kind} {name} in {{x: 1, y: 2}}) {body}",
            f"do {{ let {name} = {self.expression(1)}; {body} }} while (more() && {self.expression(1)} < 1);",
        )
        return f"{label}: {self.random.choice(heads)}"

    def switch(self, depth: int) -> str:
        tests = ["0", "1", "2", "3", "-1"] if self.random.random() < 0.5 else [self.expression(1) for _ in range(3)]
        heads = [f"case {test}" for test in tests] + ["default"] * self.random.randint(0, 1)
        self.random.shuffle(heads)
        cases = " ".join(f"{head}: {self.body(depth - 1, exits=('break',))}" for head in heads)
        return f"switch ({self.expression(2)}) {{ {cases} }}"

    def attempt(self, depth: int) -> str:
        error = self.fresh("error")
        handler = f"catch ({error}) {{ {error} = show({error}); {self.body(depth, (error,))} }}"
        finalizer = f"finally {self.body(depth)}"
        return f"try {self.body(depth)} {self.random.choice((handler, handler, finalizer, handler + finalizer))}"

    def leave(self) -> str:
        exits = [*self.exits, *self.exits, f"return {self.expression(2)}", f"throw {self.expression(1)}"]
        return f"if ({self.expression(1)}) {self.random.choice(exits)};"

    def statement(self, depth: int) -> str:
        if depth <= 0 or self.random.random() < 0.45:
            simple = (f"log({self.expressions(2)});", f"{self.expression(3)};", f"{self.expression(2)};")
            return self.leave() if self.random.random() < 0.15 else self.random.choice(simple)
        depth -= 1
        label = self.fresh("block")
        forms = [
            lambda: f"if ({self.expression(2)}) {self.body(depth)} else {self.body(depth)}",
            lambda: self.loop(depth),
            lambda: f"{{ attempt({label}); function {label}{self.function_tail(depth)} }} log(typeof {label});",
            lambda: self.switch(depth),
            *[lambda: self.attempt(depth)] * 2,
            lambda: f"{label}: {self.body(depth, exits=('break ' + label,))}",
            lambda: self.body(depth) if self.strict or depth % 2 else f"with ({{c: 7}}) {self.body(depth)}",
        ]
        return self.random.choice(forms)()

    def statements(self, depth: int) -> str:
        outer, lines = self.names, []
        for _ in range(self.random.randint(1, 3)):
            if self.random.random() < 0.25:
                name = self.fresh("v")
                is_read_early = self.random.random() < 0.1
                value = self.expression(2)
                self.names = [*self.names, name]
                early = f"try {{ log({self.expression(1)}) }} catch {{}}" if is_read_early else ""
                lines.append(f"{early} {self.random.choice(('let', 'let', 'var', 'const'))} {name} = {value};")
            lines.append(self.statement(depth))
        self.names = outer
        return "\n".join(lines)

    def program(self) -> str:
        parts = "\n".join(f"try {self.body(3)} catch (error) {{ log(error); }} log(a, b, c, d);" for _ in range(3))
        directive = "'use strict';" if self.strict else ""
        main = f"function{'*' * self.can_yield} main(a, b) {{ {directive} var c; let d = 4; {parts} }}"
        if not self.can_yield:
            return PRELUDE + main + CALLING_DRIVER
        driver = STEPPING_DRIVER.replace("STOP", str(self.random.randint(1, 12))).replace(
            "THROW", str(self.random.randint(1, 8))
        )
        return PRELUDE + main + driver


def random_program(seed: int) -> str:
    return ProgramWriter(seed).program()
