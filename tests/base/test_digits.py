"""BigInt arithmetic against Python's, on operands whose runs of ones and zeros provoke carries and corrections."""

import operator
import random
from collections.abc import Callable, Iterator
from decimal import Decimal

import pytest

import jsengine

# The longest are past the lengths where multiplication, division and conversion start splitting.
DIGIT_COUNTS = (1, 1, 2, 3, 8, 40, 150, 400)
FULL_DIGIT = 2**64 - 1


def operands(seed: int, count: int = 150) -> Iterator[int]:
    generator = random.Random(seed)
    for _ in range(count):
        number, ones = 0, generator.choice([0, 1, 30])
        for _ in range(generator.randint(1, generator.choice(DIGIT_COUNTS))):
            number = number << 64 | generator.choice([0, generator.getrandbits(64), *[FULL_DIGIT] * ones])
        yield (number >> generator.choice([0, generator.randrange(64)]) or 1) * generator.choice([1, -1])


def literal(number: int) -> str:
    return f"({number:#x}n)"


def quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


@pytest.fixture(scope="module")
def js() -> Iterator[jsengine.Context]:
    with jsengine.Context() as context:
        yield context


def evaluate(js: jsengine.Context, expression: str) -> int:
    return int(js.eval(f"({expression}).toString(16)"), 16)


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("+", operator.add),
        ("-", operator.sub),
        ("*", operator.mul),
        ("/", quotient),
        ("%", lambda a, b: a - quotient(a, b) * b),
        ("&", operator.and_),
        ("|", operator.or_),
        ("^", operator.xor),
    ],
)
def test_operators(js: jsengine.Context, symbol: str, expected: Callable[[int, int], int]) -> None:
    for a, b in zip(operands(1), operands(2), strict=True):
        for left in (a, a * b, a * b - 1):
            assert evaluate(js, f"{literal(left)} {symbol} {literal(b)}") == expected(left, b)


@pytest.mark.parametrize("bits", [0, 1, 63, 64, 65, 128, 1000])
def test_shifts_and_truncation(js: jsengine.Context, bits: int) -> None:
    for a in operands(3, 60):
        unsigned = a % 2**bits
        assert evaluate(js, f"{literal(a)} << {bits}n") == a << bits
        assert evaluate(js, f"{literal(a)} >> {bits}n") == a >> bits
        assert evaluate(js, f"BigInt.asUintN({bits}, {literal(a)})") == unsigned
        assert evaluate(js, f"BigInt.asIntN({bits}, {literal(a)})") == unsigned - (2 * unsigned >> bits << bits)


def test_conversions(js: jsengine.Context) -> None:
    for a in operands(4):
        # Decimal is not bound by Python's limit on the digits of an integer's text.
        assert js.eval(f"String({literal(a)})") == str(Decimal(a))
        assert evaluate(js, f"BigInt('{Decimal(a)}')") == a
        if a.bit_length() < 1024:
            assert js.eval(f"Number({literal(a)})") == float(a)
        if a.bit_length() < 10000:
            assert [int(js.eval(f"{literal(a)}.toString({radix})"), radix) for radix in (7, 32, 36)] == [a] * 3


def long_operand(generator: random.Random, digits: int) -> int:
    bits = 64 * digits - generator.choice([0, generator.randrange(64)])
    ones = (1 << bits) - 1
    return generator.choice([generator.getrandbits(bits) | 1 << bits - 1, ones, ones // 2 + 1, ones >> 99 << 99])


@pytest.mark.parametrize("seed", range(24))
def test_transforms_and_reciprocals(js: jsengine.Context, seed: int) -> None:
    generator = random.Random(seed)
    # Products on either side of a whole transform, and of three quarters of one.
    lengths = [(1024, 1024), (1024, 1025), (1025, 1025), (768, 769), (769, 769)]
    lengths += [(6100, 6000), (19000, 6100), (7000, 15000)]
    a, b = (long_operand(generator, digits) for digits in lengths[seed % len(lengths)])
    rest = generator.choice([0, b - 1, b // 3])
    js.eval(f"var a = {literal(a)}, b = {literal(b)}, c = a * b + {literal(rest)}; 0")
    assert [evaluate(js, text) for text in ("c", "b * b", "c / b", "c % b")] == [a * b + rest, b * b, a, rest]


def test_a_product_fits_where_its_transform_does_not() -> None:
    with jsengine.Context(memory_limit=8 << 20) as js:
        assert js.eval("var n = 4_400_000n, a = (1n << n) - 1n; a * (a + 2n) === (1n << 2n * n) - 1n") is True
