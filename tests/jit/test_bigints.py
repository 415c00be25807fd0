"""Compiled BigInt arithmetic agrees with Python's integers, and makes only the BigInts that it must."""

import random

import pytest

import jsengine
from jsengine import inspector
from tests.modes import BACK_END_MODES

EDGES = [0, 1, -1, 255, 2**31, 2**32 - 1, 2**63 - 1, 2**63, -(2**63), 2**64 - 1, 2**64, 1 - 2**64, 3**50, -(7**40)]


def cut(bits, number, is_signed):
    number %= 1 << bits
    return number - (1 << bits) if is_signed and number >> bits - 1 else number


def random_expression(dice, depth):
    """In JavaScript and in Python."""
    if depth == 0:
        number = dice.choice(EDGES)
        return dice.choice([("a", "a"), ("b", "b"), ("BigInt(n)", "n"), (f"({number}n)", f"({number})")])
    script, python = random_expression(dice, depth - 1)
    form = dice.choice(["+", "-", "*", "&", "&", "|", "^", "<<", ">>", "asIntN", "asUintN", "stored"])
    if form in ("<<", ">>"):
        count = dice.choice([0, 1, 7, 32, 63, 64, 70])
        return f"({script} {form} {count}n)", f"({python} {form} {count})"
    if form.startswith("as"):
        bits = dice.choice([1, 32, 63, 64, 64, 65])
        return f"BigInt.{form}({bits}, {script})", f"cut({bits}, {python}, {form == 'asIntN'})"
    if form == "stored":
        through = dice.choice(["signed[0]", "unsigned[0]", "view.getBigInt64(0, true)"])
        return f"(unsigned[0] = {script}, {through})", f"cut(64, {python}, {through != 'unsigned[0]'})"
    other_script, other_python = random_expression(dice, dice.randrange(depth))
    return f"({script} {form} {other_script})", f"({python} {form} {other_python})"


@pytest.mark.parametrize("mode", BACK_END_MODES)
def test_random_expressions(mode):
    dice = random.Random(mode)
    inputs = [(dice.choice(EDGES), dice.choice(EDGES), dice.choice([0, 5, -5, 2**31 - 1, -(2**31)])) for _ in range(30)]
    with BACK_END_MODES[mode].active(), jsengine.Context() as js:
        js.eval("var signed = new BigInt64Array(1), unsigned = new BigUint64Array(signed.buffer)")
        js.eval("var view = new DataView(signed.buffer)")
        js.eval(f"var inputs = [{', '.join(f'[{a}n, {b}n, {n}]' for a, b, n in inputs)}]")
        for _ in range(200 if mode == "eager-quick" else 40):
            script, python = random_expression(dice, dice.randint(1, 4))
            results = js.eval(f"var f = (a, b, n) => {script}; inputs.map(input => f(...input)).join()")
            assert results == ",".join(str(eval(python, {"cut": cut, "a": a, "b": b, "n": n})) for a, b, n in inputs)
            assert inspector.tier(js["f"]) == "optimized"


@pytest.mark.parametrize(
    ("body", "right"), [("a / b", "0n"), ("a % b; return 1", "0n"), ("a << b", "1n << 40n"), ("a * b", "2")]
)
def test_errors_are_still_thrown(body, right):
    with jsengine.Context() as js:
        js.eval(f"function f(a, b) {{ const result = {body}; return result }} for (let i = 0; i < 9; i++) f(7n, 2n)")
        assert inspector.optimize(js["f"])
        with pytest.raises(jsengine.JSError, match="RangeError|TypeError"):
            js.eval(f"f(7n, {right})")


@pytest.mark.parametrize("body", ["BigInt.asUintN(64, (a ^ BigInt(n)) * 31n)", "(a * a + (a << 3n)) & 0xffffffffn"])
def test_what_is_cut_to_a_word_is_computed_in_one(body):
    with jsengine.Context() as js:
        js.eval(f"var f = (a, n) => {body}; for (let i = 0; i < 50; i++) f(7n, i)")
        graph = str(inspector.graph(js["f"]))
    assert "word_operation" in graph and "bigint_operation" not in graph and graph.count("bigint_of_word") == 1
