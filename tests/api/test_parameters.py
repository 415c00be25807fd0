"""Defaults, keywords and annotations of host functions, and what scripts learn of their errors."""

import asyncio
import enum
import functools
import sqlite3
import sys
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, field
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

import attrs
import pydantic
import pytest

from jsengine import Context, JSArray, JSError, JSObject, MemoryLimitError
from jsengine.api.errors import script_error

KEY = UUID(int=7)


def outcome(js, source):
    return js.eval(f"try {{ {source} }} catch (error) {{ `${{error.name}}: ${{error.message}}` }}")


def purge(table, limit=10, *, dry_run=False):
    return repr((table, limit, dry_run))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("'t', 5, { dry_run: true }", ("t", 5, True)),
        ("'t', { dry_run: true }", ("t", 10, True)),
        ("'t', { limit: 2 }", ("t", 2, False)),
        ("'t', undefined", ("t", 10, False)),
        ("'t', undefined, { dry_run: true }, undefined", ("t", 10, True)),
        ("'t', 5, { dry_run: undefined }", ("t", 5, False)),
        ("'t', null, {}", ("t", None, False)),
        ("undefined", (None, 10, False)),
        ("'t', 5, [1], 7", ("t", 5, False)),
    ],
)
def test_defaults_and_keywords(js_in_every_mode, arguments, expected):
    class Holder:
        def purge(self, table, limit=10, *, dry_run=False):
            return purge(table, limit, dry_run=dry_run)

    wrapped = functools.wraps(purge)(lambda *values, **keywords: purge(*values, **keywords))
    js_in_every_mode.expose(Holder)
    for function in (purge, wrapped, functools.partial(purge), Holder().purge):
        assert js_in_every_mode.eval(f"f => f({arguments})")(function) == repr(expected)
    assert js_in_every_mode.eval(f"new Holder().purge({arguments})") == repr(expected)


@pytest.mark.parametrize("arguments", ["'t', 5, { dryRun: true }", "'t', { dryRun: true }", "'t', 5, { limit: 1 }"])
def test_an_unknown_key_is_refused(arguments):
    js = Context(reveal_errors=())
    js.expose(purge)
    assert outcome(js, f"purge({arguments})").startswith("TypeError: purge() has no option '")
    with pytest.raises(TypeError, match="dry_run"):
        js.eval(f"purge({arguments})")


def test_an_object_goes_to_the_parameter_that_wants_one(js):
    def find(query, filters: dict | None = None, *, limit=1):
        return repr((type(query).__name__, filters, limit))

    def log(*values, sep=" "):
        return repr((len(values), sep))

    def tag(name, /, first=1, second=2, *, _secret=0, **attributes: list):
        return repr((name, first, second, attributes))

    for function in (find, log, tag):
        js.expose(function)
    assert js.eval("find({ limit: 2 })") == "('JSObject', None, 1)"
    assert js.eval("find('q', { limit: 2 })") == "('str', {'limit': 2}, 1)"
    assert js.eval("find('q', undefined, { limit: 2 })") == "('str', None, 2)"
    assert js.eval("log(1, { a: 1 }) + log(1, undefined, { sep: '-' })") == "(2, ' ')(2, '-')"
    assert js.eval("tag('a', undefined, 5, { name: [1] })") == "('a', 1, 5, {'name': [1]})"
    assert outcome(js, "tag('a', { _secret: 1 })").startswith("TypeError: tag() has no option '_secret'")


class Status(enum.Enum):
    OPEN = "open"
    PAID = "paid"


@dataclass
class Line:
    sku: str
    price: Decimal = Decimal(0)
    parts: "list[Line]" = field(default_factory=list)
    scale: InitVar[int] = 1
    total: int = field(init=False, default=0)
    _cost: int = 0


@attrs.define
class Point:
    x: int
    status: Status = Status.OPEN


class User(pydantic.BaseModel):
    name: str
    key: UUID | None = None
    age: int = 1


class Options(typing.TypedDict, total=False):
    depth: int


class Priced(typing.TypedDict):
    price: Decimal


class Pair(typing.NamedTuple):
    left: Status
    right: int = 0


UserId = typing.NewType("UserId", UUID)
Json = typing.Union[int, list["Json"]]  # noqa: UP007

BUILT = [
    ("Line", "{ sku: 'a', price: 0.1, parts: [{ sku: 'b' }], total: 9 }", Line("a", Decimal("0.1"), [Line("b")])),
    ("Line", "{ sku: 'a', price: undefined, scale: 2 }", Line("a")),
    ("Point", "{ x: 1, status: 'paid' }", Point(1, Status.PAID)),
    ("User", f"{{ name: 'a', key: '{KEY}', age: undefined }}", User(name="a", key=KEY)),
    ("Status", "'paid'", Status.PAID),
    ("Decimal", "19.9", Decimal("19.9")),
    ("Decimal", "'1.10'", Decimal("1.10")),
    ("Decimal", "10n ** 30n", Decimal(10**30)),
    ("Fraction", "0.1", Fraction(1, 10)),
    ("UUID", f"'{KEY}'", KEY),
    ("UserId", f"'{KEY}'", KEY),
    ("UUID | None", "null", None),
    ("UUID | str", f"'{KEY}'", str(KEY)),
    ("Status | Line", "{ sku: 'a' }", Line("a")),
    ("Point | Line", "{ sku: 'a' }", Line("a")),
    ("typing.Optional[typing.List[Status]]", "['open']", [Status.OPEN]),
    ("typing.Annotated[Status, 'note']", "'open'", Status.OPEN),
    ("Mapping[Status, Sequence[Decimal]]", "{ open: [1] }", {Status.OPEN: [Decimal(1)]}),
    ("dict[int, str]", "{ 1: 'a' }", {1: "a"}),
    ("set[Status]", "['open']", {Status.OPEN}),
    ("tuple[int, Status]", "[1, 'open']", (1, Status.OPEN)),
    ("tuple[Status, ...]", "['open', 'paid']", tuple(Status)),
    ("Pair", "['open']", Pair(Status.OPEN)),
    ("Options", "{ depth: 1 }", {"depth": 1}),
    ("Priced", "{ price: 1 }", {"price": Decimal(1)}),
    ("Json", "[[1]]", [[1]]),
    ("bytes", "new Uint8Array(1)", b"\0"),
]


@pytest.mark.parametrize("spelling", ["{}", "{!r}"])
@pytest.mark.parametrize(("annotation", "source", "expected"), BUILT)
def test_a_parameter_gets_what_it_is_annotated_with(js, spelling, annotation, source, expected):
    seen, spelled = [], spelling.format(annotation)
    names = {**globals(), "Mapping": Mapping, "Sequence": Sequence, "seen": seen}
    exec(f"def take(value: {spelled}, *rest: {spelled}, named: {spelled}): seen.extend([value, *rest, named])", names)
    js.eval(f"take => take({source}, {source}, {{ named: {source} }})")(names["take"])
    assert repr(seen) == repr([expected] * 3)


@pytest.mark.parametrize(
    ("annotation", "source", "message"),
    [
        (Line, "{ sku: 'a', cost: 1 }", "TypeError: argument 1: Line has no field 'cost'"),
        (Line, "{ sku: 'a', _cost: 1 }", "TypeError: argument 1: Line has no field '_cost'"),
        (Line, "{ sku: 'a', parts: [{}] }", 'TypeError: argument 1, ["parts"][0]: Line needs sku'),
        (Line, "5", "TypeError: argument 1: expected an object for Line, but got 5"),
        (Line, "null", "TypeError: argument 1: expected a Line, but got null"),
        (list[Status], "['shut']", "ValueError: argument 1, [0]: expected a Status ('open', 'paid'), but got 'shut'"),
        (Decimal, "true", "TypeError: argument 1: expected a number"),
        (Fraction, "'1e999999999'", "ValueError: argument 1: expected a Fraction"),
        (UUID, "'x'", "ValueError: argument 1: expected a UUID, but got 'x'"),
        (User, "{}", "ValidationError: 1 validation error for User"),
    ],
)
def test_a_value_that_does_not_fit_is_located(js, annotation, source, message):
    @js.expose
    def take(value: annotation):
        raise AssertionError

    assert outcome(js, f"take({source})").startswith(message)


@pytest.mark.parametrize(
    "annotation", [int, JSObject, "JSArray", typing.Any, Callable[[list], dict], "Callable[[list], dict]", "a list!"]
)
def test_other_annotations_get_handles(js, annotation):
    def take(value):
        return isinstance(value, JSArray)

    take.__annotations__["value"] = annotation
    assert js.eval("take => take([])")(take) is True


def run_module(js, source):
    module = type(sys)("application")
    module.js = js
    sys.modules["application"] = module
    try:
        exec(source, vars(module))
    finally:
        del sys.modules["application"]


@pytest.mark.parametrize("header", ["from __future__ import annotations", *[""] * (sys.version_info >= (3, 14))])
def test_annotations_that_name_what_is_local_later_or_absent(js, header):
    source = f"""{header}
import dataclasses, typing
if typing.TYPE_CHECKING:
    from collections.abc import Mapping
    from decimal import Decimal
    import elsewhere

@js.expose
def early(options: Later, absent: Mapping[str, elsewhere.Thing] | None, price: Decimal, other: elsewhere.Thing):
    return repr((options, absent, price, type(other).__name__))

class Later(typing.TypedDict):
    depth: int

def set_up():
    @dataclasses.dataclass
    class Inner:
        n: int

    @dataclasses.dataclass
    class Outer:
        inner: Inner | None

    @js.expose
    def local(outer: Outer):
        return outer.inner.n == 1 and type(outer.inner) is Inner

    @js.expose
    class Box:
        items: list[Inner] = None
        other: elsewhere.Thing
        def check(self):
            return self.items == [Inner(2)]

set_up()
"""
    run_module(js, source)
    assert js.eval("early({ depth: 1 }, { a: 1 }, 2, {})") == "({'depth': 1}, {'a': 1}, Decimal('2'), 'JSObject')"
    assert js.eval("local({ inner: { n: 1 } })") is True
    assert js.eval("var box = new Box(); box.items = [{ n: 2 }]; box.check()") is True


def test_validate_call(js):
    @js.expose
    @pydantic.validate_call
    def book(user: User, days: list[int] = pydantic.Field(default=[1]), status: Status = Status.OPEN, *, n: int = 0):  # noqa: B008
        return repr((user.name, days, status.value, n))

    assert js.eval("book({ name: 'a' }, undefined, 'paid', { n: '3' })") == "('a', [1], 'paid', 3)"
    assert js.eval("book({ name: 'a' }, ['2'])") == "('a', [2], 'open', 0)"
    assert outcome(js, "book({ name: 'a' }, [], 'shut')").startswith("ValidationError: 1 validation error")


def test_an_exposed_instance_is_passed_as_it_is(js):
    line = Line("a")
    js.expose(Line)
    js["line"] = line

    @js.expose
    def same(one: Line, many: list[Line]):
        return one is line and many[0] is line and many[1] == Line("b")

    assert js.eval("same(line, [line, new Line({ sku: 'b' })])") is True


def test_shared_parts_cannot_make_building_endless():
    js = Context(memory_limit=4 << 20)

    @js.expose
    def take(line: Line):
        raise AssertionError

    with pytest.raises(MemoryLimitError):
        js.eval(
            "let line = { sku: '' }; for (let i = 0; i < 60; i++) line = { sku: '', parts: [line, line] }; take(line)"
        )


def query():
    sqlite3.connect(":memory:").execute("select secret from vault")


@pytest.mark.parametrize("function", [query, lambda: open("/no/such/secret"), lambda: [].secret])
def test_a_hosts_error_keeps_its_message_from_scripts(js, function):
    async def later():
        await asyncio.sleep(0)
        function()

    js["now"], js["later"] = function, later
    js.eval("var show = error => [error.name, error.message, error.stack, ...Object.values(error)].join('|')")
    js.eval("var both = async () => [await later().catch(show), await (async () => now())().catch(show)]")
    with pytest.raises(Exception, match="secret|vault") as caught:
        js.eval("now()")
    for text in [*js.call("both"), js.call("show", caught.value)]:
        assert text.startswith(f"{caught.type.__name__}|The host function failed|")
        assert "secret" not in text and "vault" not in text


def test_reveal_errors():
    def fail(index):
        raise [KeyError("k"), OSError("o"), JSError("j", "RangeError"), script_error("s", code="E")][index]

    for keywords, expected in [
        ({}, ["'k'", None, "j", "s"]),
        ({"reveal_errors": ()}, [None, None, "j", "s"]),
        ({"reveal_errors": OSError}, [None, "o", "j", "s"]),
        ({"reveal_errors": [Exception]}, ["'k'", "o", "j", "s"]),
    ]:
        js = Context(**keywords)
        js["fail"] = fail
        messages = [js.eval(f"try {{ fail({index}) }} catch (error) {{ error.message }}") for index in range(4)]
        assert messages == [message or "The host function failed" for message in expected]
    assert js.eval("try { fail(3) } catch (error) { error.code }") == "E"
    with pytest.raises(TypeError, match="exception classes"):
        Context(reveal_errors=["ValueError"])
