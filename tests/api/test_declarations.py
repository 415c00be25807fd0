"""`declarations()` says what scripts really get, and tsc agrees."""

from __future__ import annotations

import enum
import functools
import shutil
import subprocess
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, NamedTuple, TypedDict, TypeVar
from uuid import UUID

import attrs
import pydantic
import pytest
from sqlalchemy import JSON, orm
from typing_extensions import NotRequired

import jsengine
from benchmarks import workloads

if TYPE_CHECKING:
    from nowhere import Missing

Item = TypeVar("Item")
TSC = workloads.PACKAGES / "typescript" / "bin" / "tsc"


class Status(enum.Enum):
    """Where an order is."""

    OPEN = "open"
    SHIPPED = "shipped"


class Rights(enum.Flag):
    READ, WRITE = 1, 2


@dataclass
class Line:
    sku: str
    count: int = 1


@dataclass
class Order:
    """What a customer bought."""

    id: UUID
    lines: list[Line]
    status: Status
    total: Annotated[Decimal, "With tax"]
    _card: str = ""


@dataclass
class Tree:
    children: list[Tree]
    labels: dict[str, Tree | None]


@dataclass
class Page(Generic[Item]):
    items: list[Item]


class Query(TypedDict):
    text: str
    limit: NotRequired[int]


class Point(NamedTuple):
    x: float
    y: float


@attrs.define
class Location:
    city: str


class User(pydantic.BaseModel):
    name: str = pydantic.Field(alias="userName", description="As they spell it")
    password: str = pydantic.Field("", exclude=True)
    site: pydantic.HttpUrl | None = None

    @pydantic.computed_field
    @property
    def initial(self) -> str:
        return self.name[0]


class Account:
    """Money that someone has."""

    currency = "EUR"

    def __init__(self, owner: str, opening: float = 0) -> None:
        self.owner, self._balance = owner, opening
        self.history: list[float] = []
        self.is_open = True

    @property
    def balance(self) -> float:
        """What is left."""
        return self._balance

    def deposit(self, amount: float) -> Account:
        return self

    @staticmethod
    def find(owner: str) -> Account | None:
        return None


class Savings(Account):
    def deposit(self, amount: str, term: int) -> None:
        pass


class Base(orm.DeclarativeBase):
    pass


class Row(Base):
    __tablename__ = "rows"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    extra = orm.mapped_column(JSON)


@dataclass(frozen=True)
class Rate:
    percent: float
    tags: list[str] = field(default_factory=list)


def declared(*things: object, **options: Any) -> str:
    with jsengine.Context(**options) as js:
        for thing in things:
            js.expose(thing)
        return js.declarations()


def purge(table: str, limit: int = 10, *, dry_run: bool = False) -> int:
    """Removes old rows.

    It cannot be undone. */ declare const evil: 1
    """


async def orders(query: Query, status: Status | None = None) -> list[Order]: ...
def place(order: Order, user: User) -> User: ...
def walk(tree: Tree, visit: Callable[[Tree], None] | None) -> Iterator[Point]: ...
def page(kind: Literal["a", 1, True, None], where: Location) -> Page[Line]: ...
def times(day: date, span: timedelta) -> Awaitable[datetime]: ...
def counts(tags: set[str], pair: tuple[int, str], rights: Rights) -> dict[Status, tuple[int | None, ...]]: ...
def stream(data: bytes, headers: Mapping[int, Missing]) -> AsyncIterator[bytes]: ...
def log(function, default=1, *values: int | str, level: int, **more: str) -> None: ...


def test_nothing_is_declared_for_nothing() -> None:
    assert declared() == ""


def test_function() -> None:
    assert declared(purge) == (
        "/**\n * Removes old rows.\n *\n * It cannot be undone. *\\/ declare const evil: 1\n"
        " * @param limit Default: 10.\n */\n"
        "declare function purge(table: string, limit?: number, options?: {\n"
        "  /** Default: false. */\n  dry_run?: boolean;\n}): number;\n"
    )


@pytest.mark.parametrize(
    "function, signature",
    [
        (orders, "(query: Query, status?: Status | null): Promise<Order[]>"),
        (walk, "(tree: Tree, visit: ((arg1: Tree) => void) | null): IterableIterator<Point>"),
        (page, '(kind: "a" | 1 | true | null, where: HostLocation): Page<Line>'),
        (times, "(day: Temporal.PlainDate, span: Temporal.Duration): Promise<Date>"),
        (
            counts,
            "(tags: Set<string> | string[], pair: [number, string], rights: Rights): "
            "{ [key in Status]?: (number | null)[] }",
        ),
        (stream, "(data: Uint8Array, headers: Record<number, any>): AsyncIterableIterator<Uint8Array>"),
    ],
)
def test_annotations(function: Callable[..., object], signature: str) -> None:
    assert f"declare function {function.__name__}{signature};\n" in declared(function)


def test_records_differ_by_the_way_that_they_go() -> None:
    text = declared(orders, place)
    assert "declare function place(order: OrderInput, user: UserInput): User;" in text
    assert "interface Line {\n  sku: string;\n  count: number;\n}" in text
    assert "interface LineInput {\n  sku: string;\n  count?: number;\n}" in text
    assert "/** What a customer bought. */\ninterface Order {" in text
    assert "  /** With tax */\n  total: number;" in text and "total: number | string;" in text
    assert '/** Where an order is. */\ntype Status = "open" | "shipped";' in text
    assert "interface Query {\n  text: string;\n  limit?: number;\n}" in text
    assert "  /** As they spell it */\n  userName: string;\n  password?: string;\n  site?: string | null;" in text
    assert "  name: string;\n  site: string | null;\n  initial: string;\n}" in text
    assert "_card" not in text


def test_class() -> None:
    assert declared(Account) == (
        "/** Money that someone has. */\n"
        "declare class Account {\n"
        "  /** @param opening Default: 0. */\n"
        "  constructor(owner: string, opening?: number);\n"
        "  owner: string;\n  history: number[];\n  is_open: boolean;\n  currency: string;\n"
        "  /** What is left. */\n  readonly balance: number;\n"
        "  deposit(amount: number): Account;\n"
        "  find(owner: string): Account | null;\n"
        "  static readonly currency: string;\n"
        "  static find(owner: string): Account | null;\n"
        "}\n"
    )


def test_only_what_scripts_see_is_declared() -> None:
    js = jsengine.Context()
    js.expose(Account, members=["owner", "balance"], readonly=True, construct=False)
    js.expose(User)
    js.expose(Savings("ada"), "mine", members=["owner"])
    text = js.declarations()
    assert "  private constructor();\n  readonly owner: string;\n  /** What is left. */\n  readonly balance" in text
    assert "declare const mine: {\n  owner: string;\n};" in text
    assert "deposit" not in text and "model_dump" not in text and "\n  password: " not in text


def test_a_free_string_default_is_not_shown() -> None:
    def send(key: str = "sk-123", mode: Literal["fast", "slow"] = "fast") -> None: ...

    assert "sk-123" not in declared(send) and 'Default: "fast".' in declared(send)


def test_it_follows_the_globals() -> None:
    js = jsengine.Context()
    js.expose(purge)
    js["measure"] = lambda text: len(text)
    js.expose(place, "purge")
    js.expose(orders)
    js.eval("delete globalThis.orders; var alias = measure")
    text = js.declarations()
    assert text.count("declare function") == 2
    assert "declare function purge(order: Order," in text and "declare function measure(text: any): any;" in text


def test_converters_decide() -> None:
    def cents(amount: Decimal) -> int: ...
    def price() -> Decimal: ...

    assert "price(): string;" in declared(price, converters={Decimal: str})
    assert "price(): number;" in declared(price, converters={Decimal: cents})


def test_wrapped_functions() -> None:
    @pydantic.validate_call
    async def search(text: Annotated[str, pydantic.Field(description="Words")], count: int = pydantic.Field(3)) -> str:
        """Looks."""

    js = jsengine.Context()
    js.expose(search)
    js.expose(functools.partial(purge, "logs"), "purgeLogs")
    js.expose(Account("ada").deposit)
    text = js.declarations()
    assert (
        " * Looks.\n * @param text Words\n */\ndeclare function search(text: string, count?: number): Promise<" in text
    )
    assert "Removes old rows" in text and "declare function purgeLogs(limit?: number, options?: {" in text
    assert "declare function deposit(amount: number): any;" in text


USE = """
async function main() {
  const [order] = await orders({ text: "tea" }, Status.OPEN);
  const sum: number = order.total + order.lines[0].count + purge("logs", undefined, { dry_run: true });
  const initial: string = place({ ...order, lines: [{ sku: "tea" }] }, { userName: "ada" }).initial;
  const sku: string = page("a", { city: "Oslo" }).items[0].sku;
  const account: Account = new Account("ada").deposit(sum);
  log(1, undefined, "a", 2, { level: 1 });
  new Rate({ percent: 1 }), new Rate(1), new Row({ id: 1 }), mine.owner, tags.push("a");
  // @ts-expect-error
  account.balance = 1;
  // @ts-expect-error
  await orders({ text: "tea" }, "lost");
  // @ts-expect-error
  purge("logs", 5, { dryRun: true });
  // @ts-expect-error
  log(1, 2);
}
"""


@pytest.mark.skipif(not TSC.exists() or not shutil.which("node"), reason=workloads.HOW_TO_GET)
@pytest.mark.parametrize("clashes", [False, True])
def test_tsc_accepts_it(tmp_path: Path, clashes: bool) -> None:
    js = jsengine.Context()
    for thing in purge, orders, place, walk, page, times, counts, stream, log, Account, Savings, Status, Rate, Row:
        js.expose(thing)
    js.expose(Savings("ada"), "mine")
    js.expose(["a"], "tags")
    js.expose(Account, "Wallet")
    for name in "delete", "my-tool", "open":
        js.expose(purge, name)
    if clashes:
        js.expose(Location)
        js.expose(Rate(1), "status")
    (tmp_path / "host.d.ts").write_text(js.declarations(), "utf-8")
    (tmp_path / "use.ts").write_text(USE + "console.log(main);", "utf-8")
    command = ["node", TSC, "--strict", "--noEmit", "--skipDefaultLibCheck", "host.d.ts", "use.ts"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout, result.returncode) == ("", 0)
