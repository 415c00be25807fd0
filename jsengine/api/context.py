"""Isolate and Context. Their hot methods are inherited from compiled bases."""

from __future__ import annotations

import os

from jsengine.api.calls import Pending
from jsengine.api.contexts import ContextCore
from jsengine.api.entry import IsolateCore
from jsengine.api.errors import REVEALED_ERRORS
from jsengine.api.files import read_source
from jsengine.api.options import DEFAULT_LOCALE, Options
from jsengine.api.outside import OUTSIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from datetime import tzinfo
    from logging import Logger
    from types import EllipsisType
    from typing import Any, ClassVar, TypeVar

    from jsengine.api.cell import Cell
    from jsengine.api.hosting import Host, HostServices
    from jsengine.api.snapshot import Snapshot
    from jsengine.api.values.handles import Handle, JSObject

    Exposed = TypeVar("Exposed")
    ContextType = TypeVar("ContextType", bound="Context")
    Path = str | os.PathLike[str]

DEFAULT_MEMORY_LIMIT = 2 << 30
MIN_MEMORY_LIMIT = 1 << 20
MAX_MEMORY_LIMIT = 1 << 60


def exposed_name(exposed: object, name: str | None) -> str:
    if name is None:
        name = getattr(exposed, "__name__", "") if callable(exposed) else ""
        if not name.isidentifier():
            raise TypeError(f"expose() needs a name for {exposed!r}")
    return name


class Isolate(IsolateCore):
    """One heap, which contexts may share. One thread is inside it at a time.

    `memory_limit` is in bytes, and counts all that scripts can make grow. With `jit=False` scripts are only
    interpreted, and LLVM is never loaded.
    """

    __module__ = "jsengine"
    # Weak references to those of its contexts that have an event loop, once there is one.
    _waiting_contexts: Mapping[int, Callable[[], Context | None]] = {}
    _is_closing = False

    def __init__(self, *, memory_limit: int | None = DEFAULT_MEMORY_LIMIT, jit: bool = True) -> None:
        if memory_limit is None:
            memory_limit = MAX_MEMORY_LIMIT
        if isinstance(memory_limit, bool) or not isinstance(memory_limit, int | float):
            raise TypeError(f"memory_limit must be a number of bytes, not {type(memory_limit).__name__}")
        if not memory_limit >= MIN_MEMORY_LIMIT:
            raise ValueError(f"memory_limit is in bytes and must be at least {MIN_MEMORY_LIMIT}, not {memory_limit}")
        super().__init__(int(min(memory_limit, MAX_MEMORY_LIMIT)), jit)

    def close(self, wait: bool = True) -> None:
        """Closes every context in it, as `Context.close` does, and frees the heap."""
        for context in self._open_contexts():
            context.close(wait)
        # Inside an asyncio loop some may go on in the background, and the last of those frees the heap.
        self._is_closing = True
        if not self._open_contexts():
            self._close()

    def _open_contexts(self) -> list[Context]:
        contexts = [reference() for reference in tuple(self._waiting_contexts.values())]
        return [context for context in contexts if context is not None and not context._closed]

    def __enter__(self) -> Isolate:
        return self

    def __exit__(self, exception_type: object, *details: object) -> None:
        self.close(wait=exception_type is None)


class Context(ContextCore):
    """One global object. By default its scripts reach no file, socket, environment variable or Python object.

    time_limit: wall-clock seconds for each outermost call, promise jobs and waiting included.
    cpu_limit: seconds for which the scripts of each call may compute.
    memory_limit, jit: as for Isolate, unless `isolate` names one to share.
    module_paths: the folders that `import` and `require` may read.
    module_loader: `(specifier, referrer) -> source or None`, which is asked first.
    node: whether there are Node's globals and builtin modules; by default, if either of those two is given.
    conditions: more conditions for packages' `exports`, which are tried first.
    env: what `process.env` holds.
    files: the folders that `fs` may read, or a mapping from each to "r" or "rw".
    fetch: the origins that `fetch` may reach.
    http_client: an httpx.AsyncClient to reach them with, for proxies and private certificate authorities.
    console: `(level, text) -> None` or a Logger, in place of stdout and stderr.
    locale, timezone: the defaults of Intl, Date and Temporal.Now: a BCP 47 tag; an IANA name or a ZoneInfo.
    converters: from a Python class to a function, whose result crosses in place of each instance.
    reveal_errors: the Python exceptions whose messages scripts may see.
    snapshot: a Snapshot to start from a private copy of.
    """

    __module__ = "jsengine"
    # jsengine.host, which lies above this folder; the package's __init__ sets it.
    _host_package: ClassVar[Host]
    # The context in which a snapshot is made is given another.
    _outside = OUTSIDE

    def __init__(
        self,
        *,
        time_limit: float | None = None,
        cpu_limit: float | None = None,
        memory_limit: int | EllipsisType | None = ...,
        jit: bool | EllipsisType = ...,
        isolate: Isolate | None = None,
        module_paths: Iterable[Path] = (),
        module_loader: Callable[[str, str | None], str | None] | None = None,
        node: bool | None = None,
        conditions: Iterable[str] = (),
        env: Mapping[str, str] | None = None,
        files: Iterable[Path] | Mapping[Any, str] = (),
        fetch: Iterable[str] = (),
        http_client: Any = None,
        console: Callable[[str, str], object] | Logger | None = None,
        locale: str = DEFAULT_LOCALE,
        timezone: str | tzinfo | None = None,
        converters: Mapping[Any, Callable[[Any], object]] | None = None,
        reveal_errors: Iterable[type[BaseException]] | type[BaseException] = REVEALED_ERRORS,
        snapshot: Snapshot | None = None,
    ) -> None:
        if snapshot is not None and not hasattr(snapshot, "_image"):
            raise TypeError(f"snapshot must be a Snapshot, not {type(snapshot).__name__}; see Snapshot.open")
        self._options = Options(
            module_paths=module_paths,
            module_loader=module_loader,
            node=node,
            conditions=conditions,
            env=env,
            files=files,
            fetch=fetch,
            http_client=http_client,
            console=console,
            locale=locale,
            timezone=timezone,
            reveal_errors=reveal_errors,
            outside=self._outside,
        )
        if converters:
            from jsengine.api.values.converters import Converters

            self._converters = Converters(converters)
        self._owns_isolate = isolate is None
        if isolate is None:
            isolate = Isolate(
                memory_limit=DEFAULT_MEMORY_LIMIT if memory_limit is ... else memory_limit, jit=jit is ... or jit
            )
        elif memory_limit is not ... or jit is not ...:
            raise TypeError("memory_limit and jit belong to the isolate; pass them to Isolate()")
        image = snapshot._image if snapshot is not None and self._owns_isolate else None
        super().__init__(isolate, time_limit, cpu_limit, self._host_package.global_names(self._options), image)
        if snapshot is not None and image is None:
            snapshot._join(self)

    def _services(self) -> HostServices:
        if self._host is None:
            self._adopt_host(self._host_package.start_services(self._options))
        return self._host  # type: ignore[return-value]

    @property
    def isolate(self) -> Isolate:
        """The heap that it lives in."""
        return self._isolate

    def load(self, path: Path) -> None:
        """Runs a UTF-8 file as a classic script."""
        self._run(read_source(path), os.fsdecode(path))

    def expose(
        self,
        function_or_class: Exposed,
        name: str | None = None,
        members: Iterable[str] | None = None,
        readonly: bool | Iterable[str] = False,
        construct: bool = True,
    ) -> Exposed:
        """Binds a function, a class or one object as a global, under its own name by default, and returns it.

        members: the only names that scripts see.
        readonly: True, or the names that scripts may not assign.
        construct: whether scripts may use `new`.
        """
        exposed, exposure = function_or_class, None
        if isinstance(exposed, type) and isinstance(name, list | tuple | set | frozenset):
            # A class has a name of its own, so `members` and `readonly` may move up.
            name, members, readonly = None, name, readonly if members is None else members
        if exposed is None or isinstance(exposed, str | int | float | bytes):
            raise TypeError("expose() takes a function, a class or an object; bind values with context[name] = value")
        name = exposed_name(exposed, name)
        if isinstance(exposed, type) or not callable(exposed) or members is not None or readonly:
            from jsengine.api.exposure.classes import Exposure

            exposure = Exposure(members, readonly, construct)
        self._expose(name, exposed, exposure)
        self._note_exposed(name)
        return exposed

    def _note_exposed(self, name: str) -> None:
        vars(self).setdefault("_exposed_names", {})[name] = None

    def declarations(self) -> str:
        """A `.d.ts` text for all that is exposed, from its annotations and docstrings."""
        from jsengine.api.declarations.bound import bound_things
        from jsengine.api.declarations.writer import declare

        return declare(*bound_things(self, [*vars(self).get("_exposed_names", ())]), self._converters)

    async def eval_async(
        self,
        source: str,
        *,
        filename: str = "<script>",
        time_limit: float | EllipsisType | None = ...,
        typescript: bool = False,
    ) -> Any:
        """Like `eval`, but allows top-level `await`, and awaits a promised result. It leaves the asyncio loop free."""
        result = self._start_eval(source, filename, time_limit, typescript)
        return await self._services().loop.wait_asynchronously(result) if type(result) is Pending else result

    async def call_async(self, name: str, /, *arguments: object, time_limit: float | EllipsisType | None = ...) -> Any:
        """Like `call`, but leaves the asyncio loop free. Cancelling it stops the script."""
        result = self._start_call(name, arguments, time_limit)
        return await self._services().loop.wait_asynchronously(result) if type(result) is Pending else result

    def run_cell(self, source: str, *, typescript: bool = False, time_limit: float | EllipsisType | None = ...) -> Cell:
        """Runs source as a REPL does, with top-level `await` and `import`, and declarations that may be made again.

        The Cell has a copy of its value, what it wrote to the console, and its error, which is not raised.
        """
        return self._services().cells.run(self, source, typescript, time_limit)

    async def run_cell_async(
        self, source: str, *, typescript: bool = False, time_limit: float | EllipsisType | None = ...
    ) -> Cell:
        """Like `run_cell`, but leaves the asyncio loop free. Cancelling it stops the script."""
        return await self._services().cells.run_asynchronously(self, source, typescript, time_limit)

    def _module_loader_for(self, specifier: Path) -> Callable[[], Handle]:
        name = os.fspath(specifier)
        return lambda: self._services().load_module(self, name, None, None)

    def import_module(self, specifier: Path) -> JSObject:
        """The namespace of an ES module, once its top-level `await` has finished."""
        return self._run_module(self._module_loader_for(specifier))

    async def import_module_async(self, specifier: Path) -> JSObject:
        """Like `import_module`, but leaves the asyncio loop free."""
        result = self._start_module(self._module_loader_for(specifier))
        return await self._services().loop.wait_asynchronously(result) if type(result) is Pending else result

    def require(self, specifier: Path) -> Any:
        """The exports of a CommonJS module."""
        return self._services().require(self, os.fspath(specifier))

    def run_until_idle(self) -> None:
        """Runs the event loop until no timer or task is left."""
        self._services().loop.run_until_idle(self)

    def terminate(self) -> None:
        """Stops the running and waiting calls with Terminated. Any thread may call this."""
        self._terminate()
        if self._host is not None:
            self._host.terminate(self)

    def heap_stats(self) -> dict[str, float]:
        """The bytes in each space of the isolate's heap, its collection counts, and its pauses in seconds."""
        from jsengine.api.primitives import heap_stats

        return heap_stats(self)

    def collect_garbage(self) -> None:
        """Runs a full collection."""
        from jsengine.api.primitives import collect_garbage

        collect_garbage(self)

    def close(self, wait: bool = True) -> None:
        """Frees the context. A call that is running or waiting in it stops with ClosedError.

        With `wait`, the host calls that scripts have started are first finished, within the time limit. Inside a
        running asyncio loop that happens in the background; `async with` waits for it.
        """
        if wait and self._task_count and not self._closed:
            self._services().loop.finish_host_calls(self)
            return
        self._close()
        if self._host is not None:
            self._host.close(self)
        isolate = self._isolate
        if self._owns_isolate or (isolate._is_closing and not isolate._open_contexts()):
            isolate._close()

    def __enter__(self: ContextType) -> ContextType:
        return self

    def __exit__(self, exception_type: object, *details: object) -> None:
        self.close(wait=exception_type is None)

    async def __aenter__(self: ContextType) -> ContextType:
        return self

    async def __aexit__(self, exception_type: object, *details: object) -> None:
        if exception_type is None and self._task_count and not self._closed:
            await self._services().loop.finish_host_calls_asynchronously(self)
        self.close(wait=False)

    def __repr__(self) -> str:
        return f"<jsengine.Context{' (closed)' if self._closed else ''} at {id(self):#x}>"

    def __reduce__(self) -> str:
        raise TypeError("A Context cannot be pickled or copied")

    # Its items are looked up by name, so Python must not try to count through them.
    __iter__ = None
