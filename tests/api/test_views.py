"""What an exposed instance holds is live: a script's write reaches it, or throws."""

import enum
import gc
import json
import random
import weakref
from collections import defaultdict, deque
from dataclasses import dataclass, field
from decimal import Decimal
from types import MappingProxyType
from uuid import UUID

import numpy
import pytest

from jsengine import Context, JSError, MemoryLimitError, TimeLimitError, to_python


class Status(enum.Enum):
    OPEN = "open"
    PAID = "paid"


@dataclass
class Line:
    sku: str
    price: Decimal = Decimal(0)
    notes: list = field(default_factory=list)
    _cost: int = 0


@dataclass(frozen=True)
class Address:
    city: str


class Order:
    lines: list[Line]
    statuses: set[Status]
    discount: Decimal
    defaults = {"rush": [False]}

    def __init__(self):
        self.tags = ["b", "a"]
        self.meta = {"sizes": [1], "_id": 7}
        self.flags = {"x"}
        self.lines = [Line("tea", Decimal("1.50")), Line("jam", Decimal("0.25"))]
        self.statuses = set()
        self.status = Status.OPEN
        self.total = Decimal("1.75")
        self.address = Address("Oslo")
        self.corner = (1, [2])
        self.fixed = MappingProxyType({"a": 1})
        self.kinds = frozenset("k")
        self.recent = deque([1], 2)
        self.counts = defaultdict(int, {1: 5})
        self.owners = {UUID(int=1): "a"}
        self.samples = numpy.zeros((2, 2))
        self._items = [{"n": 1}]

    @property
    def items(self):
        return self._items

    @property
    def selected(self):
        return [*self._items, {"made": []}]


@pytest.fixture
def js(js_in_every_mode):
    js_in_every_mode.expose(Order)
    js_in_every_mode["order"] = Order()
    return js_in_every_mode


def test_a_list_is_live(js):
    order = js["order"]
    tags = order.tags
    js.eval(
        "var tags = order.tags; tags.push('vip'); order.meta.sizes[1] = { deep: [] }; order.meta.sizes[1].deep.push(2)"
    )
    assert order.tags is tags and tags == ["b", "a", "vip"] and order.meta["sizes"] == [1, {"deep": [2]}]
    tags.append("new")
    checks = """[
        Array.isArray(tags), tags instanceof Array, Object.getPrototypeOf(tags) === Array.prototype,
        tags === order.tags, [...tags], JSON.stringify(tags), tags.map(tag => tag.length),
        [0].concat(tags), [tags].flat().length,
        Object.keys(tags), tags.at(-1), tags.includes("a"), 4 in tags, `${tags}`, Object.prototype.toString.call(tags),
        tags.toSorted(), structuredClone(tags), Math.max(...order.recent),
    ]"""
    assert to_python(js.eval(checks)) == [
        *[True] * 4,
        *[tags, json.dumps(tags, separators=(",", ":")), [1, 1, 3, 3], [0, *tags], 4],
        *[list("0123"), "new", True, False, "b,a,vip,new", "[object Array]", sorted(tags), tags, 1],
    ]
    assert js.eval("tags") is tags


def test_is_array_in_hot_code(js):
    source = (
        "let n = 0; const all = [[], {}, order.tags]; for (let i = 0; i < 600; i++) n += Array.isArray(all[i % 3]); n"
    )
    assert js.eval(source) == 400


def test_a_dict_is_live(js):
    order = js["order"]
    js.eval("""
        Object.assign(order.meta, { added: 1, __proto__: null }); order.meta["__proto__"] = 2; delete order.meta.sizes;
        order.counts[1]++; order.counts[2] = 1; order.counts[3];
        for (const key in order.owners) order.owners[key] += "b";
    """)
    assert order.meta == {"_id": 7, "added": 1, "__proto__": 2} and order.counts == {1: 6, 2: 1}
    assert order.owners == {UUID(int=1): "ab"}
    assert js.eval("JSON.stringify([{ ...order.counts }, order.fixed, '_id' in order.meta, `${order.meta}`])") == (
        '[{"1":6,"2":1},{"a":1},true,"[object Object]"]'
    )


def test_a_set_is_live(js):
    order = js["order"]
    js.eval("order.flags.add('y').add('y').delete('x'); order.statuses.add('paid')")
    assert order.flags == {"y"} and order.statuses == {Status.PAID}
    checks = """[
        order.flags instanceof Set, order.flags.size, [...order.statuses], order.statuses.has("paid"),
        order.statuses.has("?"), order.flags.has({}), JSON.stringify(order.flags), order.flags.union(order.kinds),
    ]"""
    assert to_python(js.eval(checks)) == [True, 1, ["paid"], True, False, False, '["y"]', {"y", "k"}]
    js.eval("order.flags.clear()")
    assert order.flags == set()


def test_the_console_shows_what_is_inside():
    lines = []
    js = Context(console=lambda level, text: lines.append(text))
    js.expose(Order(), "order", members=["tags", "meta", "flags", "address"])
    js.eval("console.log(order.tags, order.meta, order.flags, order.address)")
    assert lines == ["[ 'b', 'a' ] { sizes: [ 1 ], _id: 7 } Set(1) { 'x' } { city: 'Oslo' }"]


def test_records_are_live_and_keep_their_types(js):
    order = js["order"]
    tea, jam = order.lines
    js.eval("""
        order.lines[0].price += 1; order.lines[0].notes.push("hot"); order.lines.push({ sku: "egg", price: 0.1 });
        order.lines.sort((a, b) => a.price - b.price).reverse();
        order.lines = order.lines.filter(line => line.sku);
        order.status = "paid"; order.total *= 2; order.discount = 0.1; order.address = { city: "Rome" };
        order.corner = [3, 4]; order.flags = ["z"];
    """)
    assert order.lines == [Line("tea", Decimal("2.5"), ["hot"]), jam, Line("egg", Decimal("0.1"))]
    assert order.lines[0] is tea and order.lines[1] is jam
    assert repr((order.total, order.discount)) == "(Decimal('3.5'), Decimal('0.1'))"
    assert (order.status, order.address, order.corner, order.flags) == (Status.PAID, Address("Rome"), (3, 4), {"z"})
    assert js.eval("Object.keys(order.lines[0]).join()") == "sku,price,notes"


def test_other_writes_that_reach_python(js):
    order = js["order"]
    js.eval("""
        order.items.push(2); order.selected[0].n = 5; order.corner[1].push(3); order.samples[1][0] = 4;
        order.recent.push(2, 3); order.recent.unshift(0); order.tags.length = 1;
    """)
    assert order._items == [{"n": 5}, 2] and order.corner == (1, [2, 3]) and order.samples[1, 0] == 4
    assert list(order.recent) == [0, 2] and order.tags == ["b"]


@pytest.mark.parametrize(
    "write",
    [
        "order.corner[0] = 2",
        "order.corner.push(2)",
        "order.fixed.a = 2",
        "delete order.fixed.a",
        "order.kinds.add(1)",
        "order.address.city = 'Rome'",
        "order.items = []",
        "order.selected.push(1)",
        "order.selected.sort()",
        "order.selected[1].made.push(1)",
        "const selected = order.selected; selected[1].made; selected[1].x = 1",
        "order.samples[0] = 1",
        "order.lines[0].color = 'red'",
        "order.lines[0]._cost = 1",
        "delete order.lines[0].sku",
        "order.lines.push({ name: 'a' })",
        "order.tags.name = 'a'",
        "order.status = 'bogus'",
        "order.statuses.add('bogus')",
        "order.flags.add([])",
        "Order.defaults = {}",
        "Order.defaults.rush.push(true)",
        "Object.defineProperty(order.meta, 'a', { get() {} })",
        "Object.freeze(order.tags)",
    ],
)
def test_a_write_that_cannot_reach_python_throws_in_sloppy_code_too(write):
    js, order = Context(reveal_errors=()), Order()
    js.expose(Order)
    js["order"], before = order, repr((vars(order), Order.defaults))
    with pytest.raises(JSError, match="TypeError|ValueError"):
        js.eval(write)
    assert repr((vars(order), Order.defaults)) == before


def test_what_a_converter_made_refuses_writes():
    js = Context(converters={Address: lambda address: {"town": address.city}})
    js.expose(Order(), "order")
    assert js.eval("order.address.town") == "Oslo"
    with pytest.raises(JSError, match="would be lost"):
        js.eval("order.address.town = 'Rome'")


def test_a_container_can_be_exposed_by_itself(js):
    settings = js.expose({"a": [1]}, "settings")
    js.expose(settings, "frozen", readonly=True)
    js.eval("settings.a.push(2)")
    assert settings == {"a": [1, 2]} and js.eval("frozen.a.join()") == "1,2"
    with pytest.raises(JSError, match="read-only"):
        js.eval("frozen.a.push(3)")


def random_step(generator):
    def number():
        return generator.choice(["undefined", "1.5", "'2'", "-Infinity", *map(str, range(-6, 7))])

    items = ", ".join(str(generator.randrange(30)) for _ in range(generator.randrange(4)))
    method = generator.choice(["a.{}(", "Array.prototype.{}.call(a, "]).format
    return generator.choice(
        [
            *(f"{method(name)}{items})" for name in ("push", "unshift", "pop", "shift", "reverse")),
            *(f"{method(name)}{number()}, {number()}, {items})" for name in ("splice", "copyWithin")),
            f"{method('splice')}{number()})",
            f"{method('fill')}7, {number()}, {number()})",
            f"{method('sort')})",
            f"{method('sort')}(x, y) => x % 3 - y % 3)",
            f"a[Math.min(a.length, {generator.randrange(6)})] = 9",
            f"a.length = Math.min(a.length, {generator.randrange(9)})",
        ]
    )


@pytest.mark.parametrize("container", [list, deque])
def test_random_changes_agree_with_a_real_array(js, container):
    generator, order = random.Random(7), js["order"]
    order.tags = container()
    js.eval("var real = []")
    for _ in range(150):
        step = random_step(generator)
        results = js.eval(f"[real, order.tags].map(a => JSON.stringify({step}))")
        assert results[0] == results[1] and list(order.tags) == to_python(js["real"]), step


@pytest.mark.parametrize(
    "runaway",
    [
        "for (;;) order.tags.push('x'.repeat(1000))",
        "for (let i = 0; ; i++) order.meta[i] = [i]",
        "for (let i = 0; ; i++) order.flags.add(`${i}`.repeat(99))",
        "order.tags.length = 4e9",
        "order.tags[4e9] = 1",
    ],
)
def test_growth_is_held_to_the_memory_limit(runaway):
    js = Context(memory_limit=3 << 20, time_limit=20)
    js.expose(Order(), "order")
    with pytest.raises(MemoryLimitError):
        js.eval(runaway)


def test_changes_that_add_nothing_are_not_counted():
    js = Context(memory_limit=4 << 20)
    js.expose(Order(), "order")
    js.eval(
        "const big = 'x'.repeat(1e5); for (let i = 99; i--; order.tags.pop()) order.tags.push(order.meta.a = big)"
    )
    with pytest.raises(TimeLimitError):
        js.eval("order.tags.sort(() => { for (;;); })", time_limit=0.05)


def test_views_keep_nothing_alive(js):
    order = Order()
    js.eval("order => { order.lines[0].notes.push(1) }")(order)
    line = weakref.ref(order.lines[0])
    del order
    for _ in range(2):
        js.collect_garbage()
        gc.collect()
    assert line() is None
