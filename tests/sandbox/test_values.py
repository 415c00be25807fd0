"""Values cross a sandbox's wall as they cross a context's."""

import array
import collections
import enum
import random
import traceback
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import numpy
import pandas
import pydantic
import pytest

import jsengine
from jsengine import Sandbox

SHOW = """function show(value) {
  const name = (each) => Object.prototype.toString.call(each);
  return JSON.stringify(value, function (key, each) {
    if (typeof each === "bigint" || each === undefined || each instanceof Error) return `${typeof each} ${each}`;
    return each instanceof Set || ArrayBuffer.isView(each) ? [name(each), ...each] : each;
  }) + name(value);
}
var same = (value) => value"""


class Colour(enum.IntEnum):
    RED = 1


@dataclass(frozen=True)
class Line:
    sku: str
    price: Decimal = Decimal(1)


class User(pydantic.BaseModel):
    name: str
    key: pydantic.SecretStr = pydantic.SecretStr("k")


VALUES = [
    *(None, jsengine.undefined, True, -0.0, 1.5, 2**53, -(2**63), 2**200, jsengine.BigInt(1), "", "é\0", "😀\ud800"),
    *(b"ab", bytearray(2), array.array("h", [1, -2]), memoryview(b"ab"), numpy.ones(2, "f2"), numpy.eye(2)),
    *(numpy.int32(4), numpy.float64(2), numpy.ma.masked_equal([1, 2], 2), range(3), (1, [2]), {1, 2}, {Line("a")}),
    *({1: 2, "__proto__": 3}, {UUID(int=1): Colour.RED, Colour.RED: Path("a")}, collections.Counter("aab")),
    *(
        Line("a"),
        User(name="ada"),
        ValueError("seen"),
        OSError("unseen"),
        date(2024, 2, 29),
        time(1, 2),
        timedelta(-1, 5),
    ),
    *(datetime(2024, 1, 2, 3), datetime(2024, 1, 2, tzinfo=timezone.utc), pandas.Series([1.5, 2])),
    pandas.DataFrame({"n": [1], "s": ["x"], "t": pandas.to_datetime(["2020-01-01"]), "d": [Decimal(1)], "b": [True]}),
    pandas.DataFrame({0: [1]}),
]
REFUSED = [
    *([{"a": Decimal(1) / 3}], {(1, 2): 3}, {1: 2, "1": 3}, {UUID(int=0): 1, str(UUID(int=0)): 2}),
    *(numpy.ones(1, complex), numpy.array(["2020"], "M8"), [time(1, tzinfo=timezone.utc)]),
]
RESULTS = """[undefined, -0, NaN, 2 ** 53, -(10n ** 30n), "\\ud800é", new Date(5), new Date("?"), new URL("http://a/b")]
[new Map([[1, "a"], [new Date(0), null]]), new Set([1, "a"]), new Uint8Array(2), new Float64Array(1)]
[, { b: undefined }]
[Temporal.PlainDate.from("2024-02-29"), Temporal.PlainTime.from("01:02"), Temporal.Duration.from("-P1DT1S")]
[Temporal.ZonedDateTime.from("2024-10-27T02:30+01:00[Europe/Paris]"), Temporal.PlainDateTime.from("2024-01-01")]
[Temporal.ZonedDateTime.from("2024-01-01T00:00[+05:30]"), Temporal.Instant.fromEpochMilliseconds(1)]
[new RangeError("no")]""".splitlines()


@pytest.fixture(scope="module")
def both():
    with jsengine.Context(timezone="Asia/Tokyo") as context, Sandbox(timezone="Asia/Tokyo") as sandbox:
        context.eval(SHOW), sandbox.eval(SHOW)
        yield context, sandbox


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_value_arrives_as_in_a_context(both, value: object) -> None:
    assert both[1].call("show", value) == both[0].call("show", value)


@pytest.mark.parametrize("value", REFUSED, ids=lambda value: type(value).__name__)
def test_refusal_is_a_contexts(both, value: object) -> None:
    messages = []
    for each in both:
        with pytest.raises(TypeError) as caught:
            each.call("show", 1, value)
        messages.append(str(caught.value))
    assert messages[1] == messages[0] and messages[0].startswith("argument 2")


@pytest.mark.parametrize("source", RESULTS)
def test_result_is_a_contexts_copy(both, source: str) -> None:
    assert repr(both[1].eval(source)) == repr(jsengine.to_python(both[0].eval(source)))


def random_value(chance: random.Random, depth: int) -> object:
    kind = chance.randrange(8 if depth else 5)
    if kind < 5:
        text = "".join(chr(chance.choice([97, 233, 0x4E2D, 0x1F600])) for _ in range(chance.randrange(4)))
        return [None, chance.getrandbits(chance.randrange(1, 130)) - 5, chance.random(), text, chance.randbytes(3)][
            kind
        ]
    items = [random_value(chance, depth - 1) for _ in range(chance.randrange(5))]
    return items if kind == 5 else {f"k{chance.randrange(200)}": item for item in items}


def test_what_comes_back_is_equal(both) -> None:
    chance = random.Random(1)
    for _ in range(300):
        value = random_value(chance, 4)
        assert both[1].call("same", value) == value


def test_large_values(both) -> None:
    value = {"text": "é😀" * 500_000, "rows": [{"id": index} for index in range(50_000)]}
    assert both[1].call("same", value) == value


def test_cycles_and_sharing_are_kept(both) -> None:
    ring: list = [{"a": b"x"}]
    ring += [ring, ring[0]]
    back = both[1].call("same", ring)
    assert back[1] is back and back[2] is back[0]


def test_depth_and_size_are_bounded() -> None:
    with Sandbox(memory_limit=4 << 20) as sandbox:
        with pytest.raises(RecursionError, match="nested more than 1000"):
            sandbox.eval("var a = []; for (let i = 0; i < 1100; i++) a = [a]; a")
        for value in range(10**12), "x" * (9 << 20):
            with pytest.raises(jsengine.MemoryLimitError):
                sandbox["big"] = value
        with pytest.raises(jsengine.MemoryLimitError):
            sandbox.eval("Array(1000).fill('x'.repeat(100000))")
        assert sandbox.eval("1") == 1


def test_what_cannot_be_copied_says_so(sandbox: Sandbox) -> None:
    result = sandbox.eval("({ run() {}, pattern: /a/g })")
    assert repr(result) == "{'run': <Uncopied [Function: run]>, 'pattern': <Uncopied /a/g>}"
    with pytest.raises(TypeError, match="by name"):
        result["run"]()
    for value in result["run"], jsengine.Context().eval("({})"), iter([]), object(), int:
        with pytest.raises(TypeError, match=r"global x, \[0\]: .*sandbox"):
            sandbox["x"] = [value]


def test_converters() -> None:
    with Sandbox(converters={Decimal: str, float: round}) as sandbox:
        sandbox.expose(lambda: Line("a"), "line")
        assert sandbox.call("Array.of", 1.5, pandas.DataFrame({"a": [2.5]})) == [2, [{"a": 2}]]
        assert sandbox.eval("line().price") == "1"


def test_globals(sandbox: Sandbox) -> None:
    sandbox["a"] = {"b": [1]}
    sandbox["a"]["b"].append(2)
    assert sandbox["a"] == {"b": [1]} and "a" in sandbox
    del sandbox["a"]
    assert "a" not in sandbox
    with pytest.raises(KeyError, match="^'a'$"):
        sandbox["a"]


def test_errors(sandbox: Sandbox, tmp_path: Path) -> None:
    path = tmp_path / "rules.js"
    path.write_text("function check() {\n  const e = new RangeError('no'); e.code = 7; e.self = e; throw e }")
    sandbox.load(path)
    with pytest.raises(jsengine.JSError) as caught:
        sandbox.call("check")
    error = caught.value
    assert (error.name, error.message, error.value["code"]) == ("RangeError", "no", 7) and "at check" in error.stack
    assert "e.code = 7" in "".join(traceback.format_exception(error))
    with pytest.raises(jsengine.JSError) as caught:
        sandbox.eval("throw { status: 404 }")
    assert caught.value.value == {"status": 404}
    with pytest.raises(jsengine.JSSyntaxError) as caught:
        sandbox.eval("\nlet = = 1", filename="bad.js")
    assert (caught.value.filename, caught.value.line, caught.value.text) == ("bad.js", 2, "let = = 1")
