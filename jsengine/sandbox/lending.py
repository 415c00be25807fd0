"""Values as the parent sends and receives them, and what it keeps for the child: functions, exceptions and tasks.

A child that never lets go is stopped once all this comes to its memory limit.
"""

from __future__ import annotations

from contextvars import ContextVar
from itertools import count

from jsengine.api.errors import JSError, MemoryLimitError, Unconvertible, is_stop, visible_message
from jsengine.api.exposure.signatures import analyze
from jsengine.api.markers import BigInt, Verbatim
from jsengine.api.values import adapters, times
from jsengine.api.values.handles import Handle
from jsengine.sandbox import protocol, reviving, wire
from jsengine.sandbox.wire import Damage, Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Future
    from collections.abc import Awaitable, Callable
    from typing import Any

    from jsengine.api.values.converters import Converters
    from jsengine.api.values.rows import Column
    from jsengine.sandbox.conversation import Call

BYTES_PER_LOAN = 1024
BYTES_PER_ITEM = 16
MOST_FILENAMES = 1024
BASE_VALUE: dict[type, Callable[[Any], object]] = {int: int.__int__, float: float.__float__, str: str.__str__}

IN_HOST_TASK = ContextVar("in_host_task", default=False)


class Function:
    __slots__ = ("builds", "function", "is_verbatim", "signature", "summary")

    def __init__(self, function: Callable[..., object], name: object = None, is_verbatim: bool = False) -> None:
        name = name or getattr(function, "__name__", "")
        self.function = function
        self.signature = analyze(function, name if isinstance(name, str) and name.isidentifier() else "")
        self.is_verbatim = is_verbatim
        self.summary: tuple[int, bool, bool, bool] | None = None

    def prepare(self) -> tuple[int, bool, bool, bool]:
        """What borrowing.Relay needs."""
        if self.summary is None:
            signature = self.signature
            most, has_rest, _, _, takes_options = signature.prepare()
            self.builds = signature.has_hints and any(
                each.hint.builds(signature.scope) for each in signature.parameters
            )
            self.summary = most, has_rest, self.builds, takes_options
        return self.summary

    def run(self, kind: int, details: list[Any], shares_containers: bool) -> object:
        summary = self.summary or self.prepare()
        if kind == protocol.PREPARE:
            return Verbatim(summary)
        # Building what an annotation asks for would unfold them, perhaps into billions.
        if self.builds and (shares_containers or kind == protocol.INVOKE):
            raise TypeError("The arguments are not as the function's annotations need them")
        if kind == protocol.INVOKE:
            result = self.function(*details)
        else:
            arguments, keywords = self.signature.arrange(*details)
            result = self.function(*arguments, **keywords)
        return Verbatim(result) if self.is_verbatim else result


class Task:
    """An awaitable that a script has as a promise. `cost` is that of the arguments which it may be holding."""

    def __init__(self, ticket: int, awaitable: Awaitable[object], origin: Call, cost: int, is_verbatim: bool) -> None:
        self.ticket = ticket
        self.awaitable = awaitable
        self.origin = origin
        self.cost = cost
        self.is_verbatim = is_verbatim
        self.loop: AbstractEventLoop | None = None
        self.future: Future[object] | None = None

    def start(self, loop: AbstractEventLoop | None, on_done: Callable[[Task], object]) -> None:
        import asyncio

        from jsengine.host.loop.tasks import call_on, shared_loop

        def begin() -> None:
            IN_HOST_TASK.set(True)
            self.future = asyncio.ensure_future(self.awaitable, loop=self.loop)
            self.future.add_done_callback(lambda _: on_done(self))

        self.loop = self.awaitable.get_loop() if asyncio.isfuture(self.awaitable) else loop or shared_loop()
        call_on(self.loop, self.origin.variables.copy().run, begin)

    def cancel(self) -> None:
        from jsengine.host.loop.tasks import call_on

        if self.loop is not None:
            # A future that the host passed in is the host's to cancel.
            call_on(self.loop, lambda: self.future and self.future is not self.awaitable and self.future.cancel())

    def outcome(self) -> object:
        assert self.future is not None
        if self.future.cancelled():
            raise JSError("The host function was cancelled", "CancelledError")
        return Verbatim(self.future.result()) if self.is_verbatim else self.future.result()


def column_form(column: Column) -> Form:
    cells, cell_format = column.cells, None
    if type(cells) is not list:
        cell_format, _, cells = wire.parts_of_numbers(cells)
    return Form(protocol.COLUMN, cells, cell_format, column.has_times, column.is_local)


class Parcel:
    """The making of one message. Nothing is lent unless all of it can be sent."""

    __slots__ = ("cost", "lender", "loans", "origin", "tasks")

    def __init__(self, lender: Lender, origin: Call, cost: int) -> None:
        self.lender = lender
        self.origin = origin
        self.cost = cost
        self.loans: dict[int, object] = {}
        self.tasks: list[Task] = []

    def lend(self, thing: object) -> int:
        number = next(self.lender.numbers)
        self.loans[number] = thing
        return number

    def rekey(self, mapping: dict[Any, object]) -> dict[object, object]:
        plain: dict[object, object] = {}
        for key, value in mapping.items():
            is_plain = isinstance(key, str | int) and not isinstance(key, bool)
            name = key if is_plain else adapters.plain_key(key, self.lender.converters)
            name = str.__str__(name) if isinstance(name, str) else int.__int__(name)
            if name in plain:
                raise Unconvertible(f"two keys that both become {str(name)!r}")
            plain[name] = value
        return plain

    def reduce(self, value: Any, is_verbatim: bool) -> object:
        """As inbound.pyx would convert it."""
        if isinstance(value, Handle | reviving.Uncopied):
            raise Unconvertible(f"{value!r}, which cannot enter a sandbox; only copies and functions can")
        if isinstance(value, Function):
            return Form(protocol.FUNCTION, self.lend(value), value.signature.name, value.signature.length)
        converters = None if is_verbatim else self.lender.converters
        simpler = adapters.simplified(value, converters)
        if type(simpler) is adapters.DateValue:
            return Form(protocol.INSTANT, simpler.milliseconds, simpler.is_local, simpler.fold)
        if type(simpler) is times.TemporalValue:
            return Form(protocol.TEMPORAL, simpler.kind, simpler.days, simpler.nanoseconds)
        if type(simpler) is adapters.Rows:
            if converters is not None or any(type(name) is not str for name in simpler.names or ()):
                return adapters.simplified(value, converters or adapters.NO_CONVERTERS).as_list()  # type: ignore[attr-defined]
            return Form(protocol.ROWS, simpler.names, [*map(column_form, simpler.columns)], simpler.count)
        return self._reduce_unadapted(value, is_verbatim) if simpler is value else simpler

    def _reduce_unadapted(self, value: Any, is_verbatim: bool) -> object:
        cls = type(value)
        if isinstance(value, BigInt):
            return Form(protocol.BIGINT, int.__int__(value))
        for base, base_value in BASE_VALUE.items():
            if isinstance(value, base):
                return base_value(value)
        if isinstance(value, type):
            raise Unconvertible(f"the class {value.__name__}; a sandbox takes functions, but no classes")
        if isinstance(value, BaseException):
            shown: tuple[object, ...] = cls.__name__, visible_message(value, self.lender.reveal_errors), None
            if isinstance(value, JSError):
                shown = str(value.name), str(value.message), value._properties
            return Form(protocol.HOST_ERROR, self.lend((value, value.__traceback__)), is_stop(value), *shown)
        if adapters.has_buffer(value) or adapters.models.package_of(cls) == "numpy":
            return Form(protocol.NUMBERS, *wire.parts_of_numbers(value))
        if hasattr(cls, "__await__") and not callable(value):
            self.tasks.append(Task(next(self.lender.numbers), value, self.origin, self.cost, is_verbatim))
            return Form(protocol.PROMISE, self.tasks[-1].ticket)
        kind = adapters.container_kind(value)
        if kind is not None:
            return self._reduce_container(value, kind)
        if callable(value):
            return Function(value, None, is_verbatim)
        advice = "make a list of it" if hasattr(cls, "__iter__") else "pass its data"
        raise Unconvertible(
            f"{cls.__name__} cannot be copied into a sandbox; {advice}, "
            f"or give Sandbox(converters={{{cls.__name__}: function}})"
        )

    def _reduce_container(self, value: Any, kind: type) -> object:
        # A range may be of any length.
        if len(value) * BYTES_PER_ITEM > self.lender.budget:
            raise MemoryLimitError("The value is too large for the sandbox's memory limit")
        if kind is not dict:
            return kind(value)
        entries = [*value.items()]
        if len(mapping := dict(entries)) < len(entries):
            raise Unconvertible(f"a {type(value).__name__} that has a key twice")
        return mapping


class Lender:
    def __init__(self, memory_limit: int, converters: Converters | None, reveal_errors: Any) -> None:
        self.memory_limit = memory_limit
        self.budget = protocol.message_budget(memory_limit)
        self.converters = converters
        self.reveal_errors = reveal_errors
        self.numbers = count(1)
        self.loans: dict[int, Any] = {}
        self.tasks: dict[int, Task] = {}
        self.cost_of_tasks = 0
        # Those that the parent has given, and so may stand in a traceback.
        self.filenames: set[str] = set()

    def note_filename(self, filename: str) -> None:
        if len(self.filenames) < MOST_FILENAMES:
            self.filenames.add(filename)

    def check_room(self) -> None:
        if (len(self.loans) + len(self.tasks)) * BYTES_PER_LOAN + self.cost_of_tasks > self.memory_limit:
            raise MemoryLimitError(
                "The script holds more of the host's functions and calls than its memory limit allows"
            )

    def encode(
        self, head: tuple[object, ...], values: tuple[object, ...], origin: Call, cost: int = 0, budget: int = 0
    ) -> tuple[bytes, list[Task]]:
        """Also gives the tasks that are yet to be started."""
        parcel = Parcel(self, origin, cost)
        message = wire.encode(head, values, parcel.reduce, parcel.rekey, self.converters, budget or self.budget)
        if parcel.loans:
            self.loans.update(parcel.loans)
        return message, parcel.tasks

    def decode(self, message: bytes | bytearray) -> tuple[int, list[Any], int, bool]:
        """Its kind, its details, its cost, and whether it has any container twice."""
        try:
            (kind, dropped, *details), cost, shares_containers = wire.decode(message, self._revive, None, self.budget)
            for number in dropped:
                self.loans.pop(number, None)
        except Damage:
            raise
        except Exception as error:
            raise Damage(f"reading it raised {type(error).__name__}") from None
        return kind, details, cost, shares_containers

    def _revive(self, kind: int, parts: list[Any]) -> object:
        if kind == protocol.ERROR:
            return reviving.revive_error(parts, self.filenames)
        if kind != protocol.LENT:
            return reviving.REVIVERS[kind](parts)
        number, frames = reviving.checked(parts, int, list)
        thing = self.loans[number]
        if isinstance(thing, Function):
            return thing.function
        error, traceback = thing
        return error.with_traceback(reviving.traceback_of(frames, self.filenames, traceback))
