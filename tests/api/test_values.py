"""Values cross intact, or raise a TypeError that says where they sit."""

import array
import enum
import math
import random
import re
import sys
from collections import OrderedDict, defaultdict, namedtuple
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import numpy
import pytest

import jsengine
from jsengine import BigInt, Context, JSError, to_python, undefined


@pytest.fixture
def js(js_in_every_mode: Context) -> Context:
    js_in_every_mode.eval("const same = x => x, typeOf = x => typeof x, identical = (a, b) => a === b")
    return js_in_every_mode


def test_primitives_come_back_unchanged(js: Context) -> None:
    integers = [0, -1, 2**31, -(2**31) - 1, 1700000000000, 2**53 - 1, 2**53, 2**53 + 1, -(2**63), 2**64, -(7**900)]
    texts = ["", "a\0b", "é", "\ufeffx", "€", "🚀", "\udc00", "a\ud800", "🚀\udc00é", "x" * 100_000]
    for value in [None, True, False, 0.5, -0.0, 1e300, math.inf, math.nan, *integers, *texts]:
        assert repr(js.call("same", value)) == repr(value)


def test_types_in_javascript(js: Context) -> None:
    expected = {2**53 - 1: "number", 2**53: "bigint", BigInt(1): "bigint", undefined: "undefined", None: "object"}
    assert {value: js.call("typeOf", value) for value in expected} == expected
    assert js.eval("x => x.length")("🚀") == 2


def test_numbers_in_python(js: Context) -> None:
    results = [js.eval(source) for source in ("1 + 1", "0.5 + 0.5", "2 ** 40", "2 ** 53", "-0", "1n", "void 0")]
    assert repr(results) == "[2, 1, 1099511627776, 9007199254740992.0, -0.0, 1, None]"


def test_subclasses_of_builtins(js: Context) -> None:
    color = enum.IntEnum("Color", "red")
    ordered = OrderedDict(a=1, b=2)
    ordered.move_to_end("a")
    value = [color.red, type("Text", (str,), {})("x"), namedtuple("P", "x")(1), defaultdict(int, a=1), ordered]
    assert js.call("JSON.stringify", value) == '[1,"x",[1],{"a":1},{"b":2,"a":1}]'


def test_containers(js: Context) -> None:
    assert js.eval("(a, b, c) => [Array.isArray(a), Array.isArray(b), c instanceof Set].join()")([], (), {1}) == (
        "true,true,true"
    )
    assert js.call("same", {1: (2,), "x": frozenset("a"), "-1": {}}) == {"1": [2], "x": {"a"}, "-1": {}}
    wide = {f"key{number}": number for number in range(300)}
    assert list(js.call("same", wide).items()) == list(wide.items())


def test_proto_is_an_ordinary_key(js: Context) -> None:
    for value in ({"__proto__": {"admin": True}}, {"__proto__": {"admin": True}, 0: 0}):
        assert js.eval("x => x.admin")(value) is None
        assert js.call("same", value)["__proto__"] == {"admin": True}


def test_cycles_and_sharing(js: Context) -> None:
    shared: list = [1]
    value: dict = {"a": shared, "b": shared}
    value["self"] = value
    copy = js.call("same", value)
    assert copy["self"] is copy and copy["a"] is copy["b"] and copy["a"] == [1]
    assert js.call("identical", shared, shared) is True


def test_dataclasses(js: Context) -> None:
    @dataclass
    class Item:
        name: str
        _secret: str = "hidden"

    assert js.call("same", [Item("tea")]) == [{"name": "tea"}]


def test_dates(js: Context) -> None:
    moment = datetime(2024, 1, 5, 10, 0, 0, 123000, timezone(timedelta(hours=5)))
    assert js.eval("d => d.toISOString()")(moment) == "2024-01-05T05:00:00.123Z"
    back = js.call("same", moment)
    assert back == moment and back.tzinfo is timezone.utc
    # On Windows, Python knows no local time before 1970.
    assert js.eval("d => d.getHours()")(datetime(1980 if sys.platform == "win32" else 1960, 6, 1, 17)) == 17
    with pytest.raises(TypeError, match="Date"):
        js.eval("new Date(NaN)")


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"rows": [0, 1, 2, {"price": Decimal(1) / 3}]}, 'argument 1, ["rows"][3]["price"]: Decimal'),
        (object(), "argument 1: object"),
        ([{(1, 2): 3}], "argument 1, [0]: a key of type tuple"),
        ({1: 0, "1": 0}, "two keys"),
        (dict, "the class dict"),
        (memoryview(numpy.zeros((2, 2))), "2 dimensions"),
        (numpy.zeros(2, bool), "ndarray of bool"),
        (numpy.zeros(2, ">f8" if numpy.little_endian else "<f8"), "ndarray of"),
        (numpy.datetime64("2024"), "numpy.datetime64"),
        (memoryview(bytearray(4))[::2], "not contiguous"),
    ],
)
def test_what_cannot_cross_is_named(js: Context, value: object, message: str) -> None:
    with pytest.raises(TypeError, match=re.escape(message)):
        js.call("same", value)


def test_deep_nesting_is_an_error() -> None:
    value: list = []
    for _ in range(100_000):
        value = [value]
    js = Context()
    with pytest.raises(JSError, match="RangeError"):
        js["deep"] = value
    with pytest.raises(JSError, match="RangeError"):
        to_python(js.eval("var a = []; for (let i = 0; i < 1e5; i++) a = [a]; a"))


def test_to_python(js: Context) -> None:
    source = """({
        map: new Map([[1, [2]], ["a", null]]), set: new Set([1]), holes: [, 1], proxy: new Proxy([3], {}),
        bytes: new Uint8Array([1, 2]), buffer: new ArrayBuffer(1), floats: new Float64Array([0.5]),
        instance: new (class { a = 1; #b = 2; get c() {} })(), get computed() { return 4 }, [Symbol()]: 5, 7: 8,
    })"""
    assert to_python(js.eval(source)) == {
        **{"7": 8, "map": {1: [2], "a": None}, "set": {1}, "holes": [None, 1], "proxy": [3], "bytes": b"\1\2"},
        **{"buffer": b"\0", "floats": array.array("d", [0.5]), "instance": {"a": 1}, "computed": 4},
    }
    assert isinstance(to_python(js.eval("[() => 1]"))[0], jsengine.JSFunction)
    assert to_python(5) == 5


@pytest.mark.parametrize("source", ["new Map([[1, 0], [true, 0]])", "new Set([null, void 0])", "new Set([{}])"])
def test_to_python_refuses_to_lose_keys(js: Context, source: str) -> None:
    with pytest.raises(TypeError, match=r'value, \["x"\]: .*key'):
        to_python(js.eval(f"({{ x: {source} }})"))


def test_a_getter_may_change_what_is_being_copied(js: Context) -> None:
    value = js.eval("var o = { a: { get x() { delete o.b; list.length = 1 } }, b: 1, c: 2 }, list = [o, 1, 2]; list")
    assert to_python(value) == [{"a": {"x": None}, "b": None, "c": 2}, None, None]


def random_text(generator: random.Random) -> str:
    alphabet = generator.choice(["ab01", "aé\0ÿ", "€\u2028a", "🚀é\udc00"])
    return "".join(generator.choices(alphabet, k=generator.randrange(5)))


def random_value(generator: random.Random, depth: int) -> object:
    leaves = [
        lambda: generator.choice([None, True, False]),
        lambda: generator.getrandbits(generator.randrange(1, 130)) * generator.choice([1, -1]),
        lambda: generator.uniform(-1e9, 1e9),
        lambda: random_text(generator),
        lambda: generator.randbytes(generator.randrange(9)),
        lambda: (
            datetime(1970, 1, 1, tzinfo=timezone.utc) + timedelta(milliseconds=generator.randrange(-(2**43), 2**43))
        ),
    ]
    size = range(generator.randrange(6))
    containers = [
        lambda: [random_value(generator, depth - 1) for _ in size],
        lambda: {random_text(generator): random_value(generator, depth - 1) for _ in size},
        lambda: {random_text(generator) for _ in size},
    ]
    return generator.choice(leaves + containers * 3 * (depth > 0))()


def test_random_values_come_back_equal(js: Context) -> None:
    generator = random.Random(1)
    for _ in range(150):
        value = random_value(generator, 4)
        assert js.call("same", value) == value


def test_a_value_planted_at_random_is_located(js: Context) -> None:
    generator = random.Random(2)
    for _ in range(50):
        value: object = 1j
        path = ""
        for _ in range(generator.randrange(1, 6)):
            before = [random_value(generator, 1) for _ in range(generator.randrange(3))]
            if generator.random() < 0.5:
                value, path = [*before, value], f"[{len(before)}]{path}"
            else:
                value, path = {"other": before, "key": value}, f'["key"]{path}'
        with pytest.raises(TypeError) as caught:
            js.call("same", 0, value)
        assert str(caught.value).startswith(f"argument 2, {path}: complex has no JavaScript form; ")
