"""Number formatting and parsing, against Python's exact decimals and floats."""

import math
import random
import struct
from decimal import ROUND_HALF_UP, Decimal, localcontext

import pytest

import jsengine


@pytest.fixture(scope="module")
def numbers() -> list[float]:
    generator = random.Random(1)
    anywhere = [struct.unpack("d", generator.randbytes(8))[0] for _ in range(400)]
    ties = [generator.randint(1, 9999) / generator.choice([2, 8, 10, 1000, 1024]) for _ in range(400)]
    ordinary = [generator.uniform(-1, 1) * 10 ** generator.randint(-9, 20) for _ in range(400)]
    return [number for number in anywhere + ties + ordinary if math.isfinite(number)]


def each(expression: str, inputs: list[float] | list[str]) -> list:
    with jsengine.Context() as js:
        js.eval(f"var each = inputs => inputs.map(x => {expression})")
        return js.call("each", inputs)


def test_the_shortest_digits_are_those_of_repr(numbers: list[float]) -> None:
    assert [Decimal(text) for text in each("String(x)", numbers)] == [Decimal(repr(number)) for number in numbers]


@pytest.mark.parametrize("digits", [0, 1, 2, 9, 100])
def test_to_fixed_rounds_the_exact_value_half_up(numbers: list[float], digits: int) -> None:
    small = [number for number in numbers if abs(number) < 1e21]
    with localcontext() as context:
        context.prec, context.rounding = 200, ROUND_HALF_UP
        assert each(f"x.toFixed({digits})", small) == [f"{Decimal(number):.{digits}f}" for number in small]


@pytest.mark.parametrize("precision", [1, 2, 4, 17, 100])
def test_to_precision_and_to_exponential_round_the_exact_value_half_up(numbers: list[float], precision: int) -> None:
    with localcontext() as context:
        context.prec, context.rounding = precision, ROUND_HALF_UP
        expected = [+Decimal(number) for number in numbers]
    assert [Decimal(text) for text in each(f"x.toPrecision({precision})", numbers)] == expected
    assert [Decimal(text) for text in each(f"x.toExponential({precision - 1})", numbers)] == expected


@pytest.mark.parametrize("reader", ["Number(x)", "parseFloat(x)", "JSON.parse(x)", "eval(x)"])
def test_reading_rounds_correctly_at_and_around_midpoints(numbers: list[float], reader: str) -> None:
    with localcontext() as context:
        context.prec = 900
        midpoints = [(Decimal(number) + Decimal(math.nextafter(number, 0))) / 2 for number in numbers[::4]]
        texts = [str(near) for point in midpoints for near in (point, point.next_plus(), point.next_minus())]
    texts += [repr(number) for number in numbers] + [f"{number:.12g}" for number in numbers]
    assert [float(number) for number in each(reader, texts)] == [float(text) for text in texts]


def test_sum_precise_agrees_with_fsum(numbers: list[float]) -> None:
    generator = random.Random(2)
    terms = [number for number in numbers if abs(number) < 1e300]
    with jsengine.Context() as js:
        for _ in range(50):
            sample = generator.sample(terms, 30)
            sample += [-term for term in sample[5:]]
            assert js.call("Math.sumPrecise", sample) == math.fsum(sample)


def test_half_precision_agrees_with_struct() -> None:
    generator = random.Random(3)
    inputs = [generator.randint(-4094, 4094) * 2.0 ** generator.randint(-38, 4) for _ in range(3000)]
    assert each("Math.f16round(x)", inputs) == [struct.unpack("e", struct.pack("e", number))[0] for number in inputs]
