"""Sandbox, as programs use it."""

from __future__ import annotations

import contextlib
import os
import warnings
from math import inf

from jsengine.api.context import Context, exposed_name
from jsengine.api.errors import CrashError, Error, Terminated
from jsengine.api.files import read_source
from jsengine.api.visits import running_loop
from jsengine.host import start_services
from jsengine.sandbox import internals, protocol
from jsengine.sandbox.channel import Hangup
from jsengine.sandbox.conversation import Call
from jsengine.sandbox.lending import IN_HOST_TASK, Function, Lender
from jsengine.sandbox.link import Link
from jsengine.sandbox.processes import LAUNCHER, START_SECONDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Semaphore, Task
    from collections.abc import Callable
    from types import EllipsisType
    from typing import Any, TypeVar

    from jsengine.api.cell import Cell
    from jsengine.api.context import Path
    from jsengine.api.options import Options

    Exposed = TypeVar("Exposed", bound=Callable[..., object])
    Limit = float | EllipsisType | None

# Each takes a socket, and a thread of the child. More wait their turn.
MOST_AWAITED_CALLS = 64
# Besides its heap, the child may hold a result's copy and its message, and it has Python and LLVM.
CEILING_FACTOR, CEILING_BASE = 6, 256 << 20
RISKS = {
    "seccomp": "open sockets, start processes and send signals",
    "Landlock": "open files beyond its grants",
}
PLAIN_OPTIONS = ("time_limit", "cpu_limit", "memory_limit", "jit")

# asyncio keeps only weak references to its tasks.
closings: set[Task[None]] = set()


class Sandbox:
    """A context in a child process. It takes the keywords of Context, except `isolate`.

    Values are always copied. If the child dies, calls raise CrashError. On Linux it can reach no file, socket or
    process beyond its grants, and a RuntimeWarning says so if the kernel cannot see to that.
    """

    __module__ = "jsengine"
    _link: Link | None = None

    def __init__(self, **context_options: Any) -> None:
        if context_options.get("isolate") is not None:
            raise TypeError("A sandbox has a heap of its own, so it takes no isolate")
        snapshot = context_options.pop("snapshot", None)
        if snapshot is not None and not hasattr(snapshot, "_pack"):
            raise TypeError(f"snapshot must be a Snapshot, not {type(snapshot).__name__}; see Snapshot.open")
        # This one runs nothing. It checks the keywords.
        with Context(**context_options) as model:
            self._time_limit, self._cpu_limit, memory_limit = internals.limits_of(model)
            options, converters = model._options, model._converters
        self._exposed: dict[str, object] = {}
        self._turns: dict[AbstractEventLoop, Semaphore] = {}
        self._terminations = 0
        given = {name: value for name, value in context_options.items() if name in PLAIN_OPTIONS and value is not ...}
        given |= {"snapshot": snapshot._pack()} if snapshot else {}
        for attempts_left in (1, 0):
            try:
                lacks = self._start(Lender(memory_limit, converters, options.reveal_errors), options, given)
                break
            except (Hangup, CrashError) as error:
                # The process that was forked ahead may have been killed since.
                if not attempts_left:
                    raise CrashError(str(error) or "The sandbox's process cannot be started") from None
        for lack in lacks:
            message = f"This kernel offers no {lack}, so a script that broke out of the engine could {RISKS[lack]}"
            warnings.warn(message, RuntimeWarning, stacklevel=2)

    def _start(self, lender: Lender, options: Options, given: dict[str, Any]) -> list[str]:
        link = self._link = Link(LAUNCHER.take(), lender)
        call = Call(link, START_SECONDS, inf)
        try:
            grants = [*options.files.items(), *((folder, "r") for folder in options.module_paths)]
            start = protocol.START, lender.budget, working_folder(), grants, given | child_options(link, options)
            message = lender.encode(start, (), call, budget=protocol.UNLIMITED)[0]
            link.process.adopt(min(CEILING_FACTOR * lender.memory_limit + CEILING_BASE, protocol.UNLIMITED))
            call.attach()
            link.tell(message)
            try:
                call.wait()
            finally:
                call.finish()
            lacks = call.outcome()
        except BaseException:
            link.close()
            raise
        LAUNCHER.fork_ahead()
        return lacks

    def _new_call(self, time_limit: Limit) -> tuple[Call, float | None]:
        assert self._link is not None
        if time_limit is ...:
            return Call(self._link, self._time_limit, self._cpu_limit), protocol.CONTEXTS_LIMIT
        seconds = internals.seconds_in(time_limit)
        return Call(self._link, seconds, self._cpu_limit), seconds

    def _ask(
        self, kind: int, head: tuple[object, ...], values: tuple[object, ...] = (), time_limit: Limit = ...
    ) -> Any:
        call, limit = self._new_call(time_limit)
        return call.run(kind, limit, head, values)

    async def _await(
        self, kind: int, head: tuple[object, ...], values: tuple[object, ...] = (), time_limit: Limit = ...
    ) -> Any:
        import asyncio

        loop, terminations = asyncio.get_running_loop(), self._terminations
        if loop not in self._turns:
            self._turns = {each: turns for each, turns in self._turns.items() if not each.is_closed()}
            self._turns[loop] = asyncio.Semaphore(MOST_AWAITED_CALLS)
        # What a host function asks for must not wait behind the calls that are waiting for it.
        async with contextlib.nullcontext() if IN_HOST_TASK.get() else self._turns[loop]:
            if terminations != self._terminations:
                raise Terminated("The script was terminated")
            call, limit = self._new_call(time_limit)
            call.loop = loop
            try:
                call.begin(kind, limit, head, values)
                await call.wait_asynchronously()
            finally:
                call.finish()
        return call.outcome()

    def _source(self, source: str, filename: Path) -> tuple[str, str]:
        assert self._link is not None
        filename = internals.checked_source(source, filename)
        self._link.lender.note_filename(filename)
        return source, filename

    @property
    def pid(self) -> int:
        """The child's process ID."""
        assert self._link is not None
        return self._link.process.pid

    def eval(
        self, source: str, *, filename: Path = "<script>", typescript: bool = False, time_limit: Limit = ...
    ) -> Any:
        """Runs a classic script, and returns a copy of its completion value. If that is a promise, waits for it."""
        return self._ask(protocol.EVAL, (*self._source(source, filename), bool(typescript)), (), time_limit)

    async def eval_async(
        self, source: str, *, filename: Path = "<script>", typescript: bool = False, time_limit: Limit = ...
    ) -> Any:
        """Like `eval`, but leaves the asyncio loop free. Cancelling it stops the script."""
        return await self._await(protocol.EVAL, (*self._source(source, filename), bool(typescript)), (), time_limit)

    def call(self, name: str, /, *arguments: object, time_limit: Limit = ...) -> Any:
        """Calls the function with that global or dotted name, and returns a copy of its result."""
        return self._ask(protocol.CALL, (checked_name(name),), arguments, time_limit)

    async def call_async(self, name: str, /, *arguments: object, time_limit: Limit = ...) -> Any:
        """Like `call`, but leaves the asyncio loop free. Cancelling it stops the script."""
        return await self._await(protocol.CALL, (checked_name(name),), arguments, time_limit)

    def load(self, path: Path) -> None:
        """Runs a UTF-8 file as a classic script. The parent reads it, so it needs no grant."""
        self._ask(protocol.LOAD, self._source(read_source(path), path))

    async def load_async(self, path: Path) -> None:
        """Like `load`, but leaves the asyncio loop free."""
        await self._await(protocol.LOAD, self._source(read_source(path), path))

    def run_cell(self, source: str, *, typescript: bool = False, time_limit: Limit = ...) -> Cell:
        """Runs source as a REPL does. CrashError is raised, and is never the cell's `error`."""
        internals.checked_source(source, "")
        return self._ask(protocol.RUN_CELL, (source, bool(typescript)), (), time_limit)

    async def run_cell_async(self, source: str, *, typescript: bool = False, time_limit: Limit = ...) -> Cell:
        """Like `run_cell`, but leaves the asyncio loop free. Cancelling it stops the script."""
        internals.checked_source(source, "")
        return await self._await(protocol.RUN_CELL, (source, bool(typescript)), (), time_limit)

    def expose(self, function: Exposed, name: str | None = None) -> Exposed:
        """Binds a function as a global, under its own name by default, and returns it. It runs in this process."""
        if isinstance(function, type) or not callable(function):
            raise TypeError(
                "A sandbox exposes only functions; expose an object's methods, or copy it with sandbox[name]"
            )
        name = checked_name(exposed_name(function, name))
        self._ask(protocol.WRITE, (name, Function(function, name)))
        self._exposed[name] = function
        return function

    def declarations(self) -> str:
        """TypeScript declarations of all that is exposed."""
        from jsengine.api.declarations.writer import declare

        assert self._link is not None
        return declare({name: (each, None) for name, each in self._exposed.items()}, {}, self._link.lender.converters)

    def __getitem__(self, name: str) -> Any:
        return self._ask(protocol.READ, (checked_name(name),))

    def __setitem__(self, name: str, value: object) -> None:
        self._ask(protocol.WRITE, (checked_name(name),), (value,))
        self._exposed.pop(name, None)
        if callable(value):
            self._exposed[name] = value

    def __delitem__(self, name: str) -> None:
        self._ask(protocol.DELETE, (checked_name(name),))
        self._exposed.pop(name, None)

    def __contains__(self, name: str) -> bool:
        return self._ask(protocol.HAS, (checked_name(name),)) is True

    def usage(self) -> dict[str, float]:
        """The `cpu_seconds`, `used_bytes` and `peak_bytes` that the child reports. Any thread may ask, at any time."""
        assert self._link is not None
        return self._link.usage()

    def terminate(self) -> None:
        """Stops the running and waiting calls with Terminated. Any thread may call this."""
        assert self._link is not None
        self._terminations += 1
        for call in list(self._link.calls):
            call.terminate()

    def _has_host_calls_to_finish(self) -> bool:
        link = self._link
        return link is not None and link.has_had_tasks and not link.fate and link.call_being_served() is None

    def close(self, wait: bool = True) -> None:
        """Ends the child. A call that is running or waiting stops with ClosedError.

        With `wait`, the host calls that scripts have started are first finished, within the time limit. Inside a
        running asyncio loop that happens in the background; `async with` waits for it.
        """
        assert self._link is not None
        finishes = wait and self._has_host_calls_to_finish()
        if finishes and (loop := running_loop()):
            closing = loop.create_task(self.__aexit__(None))
            closings.add(closing)
            closing.add_done_callback(closings.discard)
            # It may be cancelled before it has begun.
            closing.add_done_callback(lambda _: self.close(wait=False))
            return
        try:
            if finishes:
                with contextlib.suppress(Error):
                    self._ask(protocol.FINISH, ())
        finally:
            self._link.close()

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, exception_type: object, *details: object) -> None:
        self.close(wait=exception_type is None)

    async def __aenter__(self) -> Sandbox:
        return self

    async def __aexit__(self, exception_type: object, *details: object) -> None:
        try:
            if exception_type is None and self._has_host_calls_to_finish():
                with contextlib.suppress(Error):
                    await self._await(protocol.FINISH, ())
        finally:
            self.close(wait=False)

    def __del__(self) -> None:
        if self._link is not None:
            self._link.close(waits=False)

    def __repr__(self) -> str:
        return f"<jsengine.Sandbox{' (closed)' if not self._link or self._link.fate else ''} at {id(self):#x}>"

    def __reduce__(self) -> str:
        raise TypeError("A Sandbox cannot be pickled or copied")

    # Its items are looked up by name, so Python must not try to count through them.
    __iter__ = None


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"A global's name is a str, not a {type(name).__name__}")
    return name


def working_folder() -> str:
    try:
        return os.getcwd()
    except OSError:
        return os.sep


def child_options(link: Link, options: Options) -> dict[str, object]:
    """The console, the module loader and the network stay in the parent."""
    files = options.files
    if options.has_relative_files:
        files = {os.path.relpath(folder): mode for folder, mode in files.items()}
    return {
        "module_paths": options.module_paths,
        "module_loader": options.module_loader and Function(options.module_loader, "module_loader", True),
        "node": options.node,
        "conditions": options.conditions,
        "env": options.env,
        "files": files,
        "console": Function(start_services(options).write),
        "locale": options.locale,
        "timezone": options.zone_in_effect(),
        "open_exchange": Function(exchange_opener(link, options), None, True) if options.fetch else None,
    }


def exchange_opener(link: Link, options: Options) -> Callable[..., object]:
    from jsengine.host.web.transport import exchange_opener

    return exchange_opener(options, lambda: Call(link, inf, inf).run(protocol.COLLECT, protocol.CONTEXTS_LIMIT, (), ()))
