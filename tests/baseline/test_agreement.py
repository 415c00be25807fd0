"""Whatever operands baseline code was made for, it must agree with the interpreter on all others."""

from unittest.mock import patch

import pytest

import jsengine
from jsengine.tables.opcodes import BINARY_OPERATORS, COMPARISONS
from tests.modes import MODES

TYPED_ARRAYS = [f"{name}Array" for name in "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64".split()]
PRIMITIVES = """0, 1, -1, 2, 7, 31, 32, 300, 2147483647, -2147483648, 65536, -0, 0.5, 1.5 - 0.5, 4294967295, -3e10,
    1e19, NaN, Infinity, '', 'ab', 'a' + String('b'), 'ba', '1', true, false, null, undefined, 1n, BigInt(1), 0n"""
OBJECTS = "{}, [1], () => 1, Symbol.iterator"
OWNERS = f"""[1, 2], [0.5, , 'x'], [], Object.freeze([1]), 'ab', 'a\\u20ac', 'a'.repeat(30) + 'b'.repeat(30), 5, null,
    {{x: 1}}, {{y: 1, x: 2}}, {{length: 3}}, Object.create({{x: 3}}), Object.freeze({{x: 4}}),
    {{get x() {{ return 5 }}}},
    new (class {{ get x() {{ return this.y }} set x(y) {{ this.y = y }} }}), new Proxy({{x: 6}}, {{}}),
    Object.assign({{}}, {{a: 1, b: 2, c: 3, d: 4, e: 5, x: 7}}), Object.assign({{}}, {{a: 1, b: 2, c: 3, d: 4, e: 5}}),
    {", ".join(f"{name}.of(-1, NaN)" for name in TYPED_ARRAYS)}, BigInt64Array.of(1n),
    (function () {{ 'use strict'; return arguments }})(1, 2), (function (a) {{ a = 3; return arguments }})(1, 2),
    (function () {{ 'use strict'; return Object.defineProperty(arguments, 0, {{get: () => 8}}) }})(1, 2)"""
CALLEES = """function (a, b) { return [typeof this, a, b] }, (a, b, c) => [a, b, c],
    function () { return arguments.length },
    class { constructor(a) { this.a = a } }, class extends Array {}, function () { return 1 }, Math.abs, Array,
    (x => () => x)(1), function* () {}, Math.max.bind(null, 3), a => { throw a }, true, undefined, {}"""

# For each of `training`, makes the function afresh and calls it on that pair, and then on all pairs.
SCRIPT = """
function outcomes(body, lefts, rights, training) {
  const show = value => Object.is(value, -0) ? '-0' : typeof value + (Array.isArray(value) ? value.map(show)
    : Object(value) === value ? Object.keys(value) : String(value))
  const attempt = (f, a, b) => { try { return show(f(a, b)) } catch (error) { return 'throws ' + String(error) } }
  const results = []
  for (const [left, right] of training) {
    const f = Function('a', 'b', body)
    for (let i = 0; i < 3; i++) attempt(f, lefts()[left], rights()[right])
    rights().forEach(b => results.push(lefts().map(a => attempt(f, a, b)).join(' | ')))
  }
  return results
}"""
CASES = [
    *((f"return a {symbol} b", "values") for symbol in (BINARY_OPERATORS | COMPARISONS).values()),
    *((f"if ({sign}(a {symbol} b)) return 1", "values") for symbol in COMPARISONS.values() for sign in ("", "!")),
    ("return [a === 'ab', a == 'ab', a === 1, a < 1, a == null, a === undefined, !a, !(a < b), a ? 1 : 0]", "values"),
    ("return ['undefined', 'object', 'boolean'].map(() => typeof a === 'object' || typeof a === 'boolean')", "values"),
    ("return [typeof a === 'number', typeof a === 'string', typeof a === 'function', typeof a === 'bigint']", "values"),
    ("return [-a, ~a, a++, a, --b, `${b}`, a || b, a && b, a ?? b]", "values"),
    (
        "switch (a) { case -1: return 'a'; case 0: return 'b'; case 1: case 2: return 'c'; case 3: return 'd' }",
        "values",
    ),
    *((body, "owners") for body in ("return a.x", "return a.length", "return a[b]", "return [...a]")),
    *(
        (body, "owners")
        for body in ("a.x = b; return a.x", "'use strict'; a.z = b; return a.z", "a[b] = 9; return a[b]")
    ),
    *((body, "owners") for body in ("a[1] = b; return a[1]", "return a.charCodeAt(b)", "return [a.push(b), a[2]]")),
    ("for (const each of a) b = [b, each]; return b", "owners"),
    *(
        (f"return {call}", "callees")
        for call in ("a()", "a(b)", "a(b, 2, 3, 4)", "a.call(b, 1)", "new a(b)", "a(...[b])")
    ),
    *((f"return {call}", "callees") for call in ("a.call(b)", "a.call(b, 1, 2, 3, 4)", "[new a, new a(b)][1]")),
    *((f"return {body}", "owners") for body in ("a.charAt(b)", "a['x' + ''] + a[b + '']", "Array.isArray(a)")),
    *((f"return Math.{call}", "values") for call in ("imul(a, b)", "floor(a)", "min(a, b)", "max(a, b)")),
    ("const o = { a, b, c: [a, b], d: () => a }; return [o.a, o.b, o.c, o.d()]", "values"),
]
OPERANDS = {
    "values": (f"{PRIMITIVES}, {OBJECTS}", f"{PRIMITIVES}, {OBJECTS}"),
    "owners": (OWNERS, "0, 1, 2, -1, 300, 0.5, NaN, 'x', null, {}"),
    "callees": (CALLEES, "1, 'x', undefined, []"),
}
# Two int32s, two doubles, two strings, two objects, and mixtures.
VALUE_TRAINING = [(1, 3), (12, 12), (20, 22), (31, 31), (26, 20), (20, 1), (31, 1)]


def outcomes(mode_name: str, body: str, operands: str, **switches: str) -> list[str]:
    lefts, rights = OPERANDS[operands]
    mode = MODES[mode_name]
    with mode.active(), patch.dict("os.environ", switches), jsengine.Context(jit=mode.jit, time_limit=120) as js:
        js.eval(f"{SCRIPT}; var lefts = () => [{lefts}], rights = () => [{rights}]")
        training = VALUE_TRAINING if operands == "values" else [(left, 0) for left in range(js.eval("lefts().length"))]
        return list(js.call("outcomes", body, js.eval("lefts"), js.eval("rights"), training))


@pytest.mark.parametrize(("body", "operands"), CASES)
def test_agrees_with_the_interpreter(body: str, operands: str) -> None:
    assert outcomes("eager-baseline", body, operands) == outcomes("interpreter", body, operands)
