"""The library types that cross, `converters`, and what `to_python` makes of objects that are more than properties."""

import enum
import ipaddress
import random
import re
import uuid
from collections import ChainMap, UserDict, UserString, deque
from dataclasses import dataclass, field
from datetime import datetime, timezone
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePosixPath
from types import MappingProxyType
from zoneinfo import ZoneInfo

import numpy
import pytest

from jsengine import Context, JSError, JSFunction, JSObject, JSPromise, MemoryLimitError, to_python

KEY = uuid.UUID(int=7)


class Color(enum.Enum):
    RED = "red"
    PAIR = (1, 2)


def crossed(js, value):
    return to_python(js.eval("value => [value]")(value))[0]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (MappingProxyType({"a": 1}), {"a": 1}),
        (ChainMap({"a": 1}, {"a": 2, "b": 3}), {"a": 1, "b": 3}),
        (UserDict(a=[1]), {"a": [1]}),
        (range(3), [0, 1, 2]),
        (deque("ab"), ["a", "b"]),
        ({"a": 1}.items(), [["a", 1]]),
        ({"a": 1}.values(), [1]),
        (UserString("text"), "text"),
        (Color.RED, "red"),
        (Color.PAIR, [1, 2]),
        (enum.Flag("Mode", "r w")(3), 3),
        (KEY, str(KEY)),
        (PurePosixPath("/a/b"), "/a/b"),
        (ipaddress.ip_network("10.0.0.0/8"), "10.0.0.0/8"),
        (Decimal("19.90"), 19.9),
        (Decimal("1e22"), 1e22),
        (Fraction(1, 10), 0.1),
        ({KEY: 1, Color.RED: 2, numpy.int64(3): 4}, {str(KEY): 1, "red": 2, "3": 4}),
        (numpy.ma.masked_equal([1.0, -999.0, 3.0], -999.0), [1, None, 3]),
        (numpy.ma.masked_equal([[1, 0], [0, 2]], 0), [[1, None], [None, 2]]),
        (numpy.ma.masked, None),
        (numpy.zeros((0, 3)), []),
    ],
)
def test_library_types(js, value, expected):
    assert crossed(js, value) == expected


@pytest.mark.parametrize(
    "value", [Decimal(1) / 3, Decimal(2**53 + 1), Decimal("1e400"), Decimal("sNaN"), Fraction(1, 3), Fraction(10**400)]
)
def test_a_number_that_would_change_is_refused(js, value):
    with pytest.raises(TypeError, match=rf'global x, \["n"\]: {type(value).__name__}.*converters'):
        js["x"] = {"n": value}


def test_arrays_of_more_dimensions(js_in_every_mode):
    describe = js_in_every_mode.eval("a => `${a.length} ${a[1].length} ${a[1][0].constructor.name} ${a[1][0]}`")
    cube = numpy.arange(12, dtype="i2").reshape(2, 3, 2)
    assert describe(cube) == "2 3 Int16Array 6,7"
    assert describe(cube.T) == "2 3 Int16Array 1,7"


def test_what_would_lose_content_is_refused(js):
    @dataclass
    class Sealed:
        _inside: int = 1

    for value, message in [(Sealed(), "private"), ({Color.RED, "red"}, "same"), ({KEY: 1, str(KEY): 2}, "two keys")]:
        with pytest.raises(TypeError, match=message):
            js["x"] = value


def test_an_endless_range_is_refused_at_once():
    with pytest.raises((MemoryLimitError, JSError)):
        Context(memory_limit=16 << 20)["x"] = range(10**12)


def test_adapted_values_keep_cycles_and_sharing(js_in_every_mode):
    @dataclass
    class Node:
        links: deque = field(default_factory=deque)

    node = Node()
    node.links += [node, UserDict(owner=node)]
    assert js_in_every_mode.eval("n => n.links[0] === n && n.links[1].owner === n")(node) is True


def test_a_naive_datetime_is_in_the_zone_of_the_context():
    zone, generator = ZoneInfo("America/New_York"), random.Random(3)
    js = Context(timezone=zone)
    moments = [
        datetime(2024, 11, 3, 1, 30),
        datetime(2024, 3, 10, 2, 30),
        datetime(2024, 3, 10, 3),
        datetime(1800, 1, 1),
    ]
    moments += [datetime(2024, generator.randint(1, 12), generator.randint(1, 28), 1, 30) for _ in range(30)]
    for moment in moments:
        for fold in (0, 1):
            expected = moment.replace(tzinfo=zone, fold=fold).astimezone(timezone.utc)
            assert crossed(js, moment.replace(fold=fold)) == expected


class Money:
    def __init__(self, amount):
        self.amount = Decimal(amount)


class Tip(Money):
    pass


def test_converters():
    js = Context(converters={Money: lambda money: {"amount": money.amount}, Decimal: str, datetime: datetime.isoformat})
    value = [Tip("0.10"), Decimal(1), datetime(2024, 1, 2), {Decimal("1.50"): 0}]
    assert crossed(js, value) == [{"amount": "0.10"}, "1", "2024-01-02T00:00:00", {"1.50": 0}]
    js.expose(Money)
    js["total"] = lambda: Money(2)
    assert js.eval("JSON.stringify([total(), new Money(3) instanceof Money, new Money(3)])") == (
        '[{"amount":"2"},true,{"amount":"3"}]'
    )


def test_converters_are_asked_before_the_commonest_types():
    converters = {float: lambda number: None if number != number else round(number, 1), str: str.upper, dict: sorted}
    js = Context(converters=converters)
    assert crossed(js, [float("nan"), 1.26, {"b": 0, "a": 0}]) == [None, 1.3, ["A", "B"]]
    assert js.eval("x => x")("a") == "A"
    assert js.eval("items => [...items].join()")(iter(["a"])) == "A"


def test_converters_leave_the_hosts_own_functions_alone():
    js = Context(converters=dict.fromkeys((bytes, dict, list, tuple, float), lambda value: "converted"))
    source = "[new URL('http://a.example/b').pathname, crypto.getRandomValues(new Uint8Array(2)).length, atob('YQ==')]"
    assert to_python(js.eval(source)) == ["/b", 2, "a"]


@pytest.mark.parametrize("converters", [[Decimal], {"Decimal": str}, {Decimal: "str"}, {list[int]: str}])
def test_wrong_converters(converters):
    with pytest.raises(TypeError, match="converters must map classes to functions"):
        Context(converters=converters)


def copied(js, source):
    js.eval(f"var make = () => ({source})")
    return js.call("make")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("new URL('http://a.example')", "http://a.example/"),
        ("new (class { #n = 7; toJSON() { return { n: this.#n, at: [new Date(NaN)] } } })", {"n": 7, "at": [None]}),
        ("{ a: 1, toJSON() { return this.a } }", 1),
        ("{ toJSON: 5 }", {"toJSON": 5}),
        ("new (class { a = 1; toJSON() { return this } })", {"a": 1}),
        ("{ ok: 1, when: new Date('?') }", {"ok": 1, "when": None}),
        ("new Date(NaN)", None),
        ("Object.assign(new Date(0), { toJSON: () => 1 })", datetime(1970, 1, 1, tzinfo=timezone.utc)),
        ("Object.assign(new Uint8Array(1), { toJSON: () => 1 })", b"\0"),
        ("[Object('a'), Object(1), Object(true), Object(2n)]", ["a", 1, True, 2]),
        ("[{}, Object.create(null), new (class {}), new Proxy({}, {})]", [{}] * 4),
        ("(function () { return arguments })(1)", {"0": 1}),
    ],
)
def test_copies(js_in_every_mode, source, expected):
    assert copied(js_in_every_mode, source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "/a/g",
        "[1].values()",
        "(function* () {})()",
        "new Headers({ a: 'b' })",
        "new URLSearchParams('a=b')",
        "new Response('a')",
        "new AbortController()",
        "new WeakMap()",
        "new WeakRef({})",
        "Math",
        "new (class { #a = 1 })",
        "new (class { get a() { return 1 } })",
        "Object.create({ a: 1 })",
        "{ [Symbol.iterator]() {} }",
        "new Proxy({}, { get: (target, key) => key === 'a' ? 1 : undefined })",
        "new Proxy(new Map([[1, 2]]), {})",
        "Object(Symbol())",
    ],
)
def test_content_that_is_not_in_properties_stays_a_handle(js, source):
    (value,) = copied(js, f"[globalThis.made = {source}]")
    assert isinstance(value, JSObject) or source == "Object(Symbol())"
    assert js.eval("value => value == made")(value) is True


def test_promises_within_a_result(js):
    (promise,) = copied(js, "[1].map(async x => x)")
    assert isinstance(promise, JSPromise) and promise.result() == 1


def test_an_error_is_given_and_not_raised(js):
    source = """[
        globalThis.made = Object.assign(new RangeError("far"), { code: 7, toJSON: () => 0 }),
        new DOMException("gone", "AbortError"),
        Object.assign(Object.create(Error.prototype), { message: "old" }),
    ]"""
    errors = copied(js, source)
    assert [type(error) for error in errors] == [JSError] * 3
    assert list(map(str, errors)) == ["RangeError: far", "AbortError: gone", "Error: old"]
    assert errors[0].value.code == 7 and js.eval("error => error === made")(errors[0]) is True
    assert str(copied(js, "new Error('alone')")) == "Error: alone"


def test_cycles_through_to_json(js_in_every_mode):
    value = copied(js_in_every_mode, "new (class { toJSON() { return { me: this, again: [this] } } })")
    assert value["me"] is value and value["again"][0] is value


def test_dict_of_a_handle(js):
    for source, expected in {
        "{ id: 7, ab: 'c' }": {"id": 7, "ab": "c"},
        "new Map([['size', 5], ['get', null], ['a', 1]])": {"size": 5, "get": None, "a": 1},
        "new Headers({ get: 'b' })": {"get": "b"},
        "new URLSearchParams('size=9')": {"size": "9"},
        "{}": {},
    }.items():
        handle = js.eval(f"({source})")
        assert dict(handle) == {**handle} == expected
    assert dict(js.eval("new Map([[1, 2], [true, 3]].slice(0, 1))")) == {1: 2}
    assert dict(js.eval("[['a', 1]].values()")) == {"a": 1}
    signed = js.eval("({ keys: [1], issuer: 'a' })")
    assert list(signed.keys) == [1] and to_python(signed.keys) == [1] and list(dict(signed)) == ["keys", "issuer"]


def test_the_items_of_a_map_are_its_entries(js):
    entries = js.eval("var entries = new Map([['a', 1]]); entries")
    entries["b"], entries[3] = 2, 4
    del entries["a"]
    assert to_python(entries) == {"b": 2, 3: 4} and entries["size"] == entries.size == 2
    assert isinstance(entries.get, JSFunction)
    with pytest.raises(KeyError):
        entries[1.5]


def test_str_of_a_handle(js):
    for source, expected in {
        "new URL('http://a.example')": "http://a.example/",
        "new TypeError('no')": "TypeError: no",
        "/a/g": "/a/g",
        "[1, [2]]": "1,2",
        "{ toString: () => 'mine' }": "mine",
        "{ [Symbol.toPrimitive]: hint => hint }": "string",
        "{ a: 1 }": "<JSObject { a: 1 }>",
        "{ toString: 1 }": "<JSObject { toString: 1 }>",
    }.items():
        assert str(js.eval(f"({source})")) == f"{js.eval(f'({source})')}" == expected


def random_pair(generator, depth):
    """A value, and what it is to come back as."""
    cents, key = generator.randrange(-(10**12), 10**12), uuid.UUID(int=generator.getrandbits(128))
    leaves = [(Decimal(cents) / 100, cents / 100), (key, str(key)), (Color.RED, "red"), (Fraction(cents, 8), cents / 8)]
    if depth == 0 or generator.random() < 0.3:
        return generator.choice([*leaves, (None, None), (range(cents % 4), list(range(cents % 4)))])
    pairs = [random_pair(generator, depth - 1) for _ in range(generator.randrange(4))]
    if generator.random() < 0.5:
        return generator.choice([list, tuple, deque])(value for value, _ in pairs), [back for _, back in pairs]
    mapping = generator.choice([dict, UserDict, MappingProxyType, ChainMap])
    values, backs = ({f"k{index}": pair[side] for index, pair in enumerate(pairs)} for side in (0, 1))
    return mapping(values), backs


def test_random_library_values_come_back_equal(js_in_every_mode):
    generator = random.Random(4)
    for _ in range(100):
        value, expected = random_pair(generator, 4)
        assert crossed(js_in_every_mode, value) == expected


def test_a_random_decimal_is_exact_or_located(js):
    generator = random.Random(5)
    spell = js.eval("rows => String(rows[0].price)")
    for _ in range(500):
        number = Decimal(generator.getrandbits(generator.randrange(1, 70))).scaleb(generator.randrange(-30, 30))
        try:
            assert Decimal(spell(deque([UserDict(price=number)]))) == number
        except TypeError as error:
            assert re.match(r'argument 1, \[0\]\["price"\]: Decimal', str(error))
            assert len(number.normalize().as_tuple().digits) > 15
