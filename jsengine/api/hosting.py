"""All that api/ asks of host/, which lies above it. The package's __init__ joins the two.

Only type checkers import this file. The host is handed the context at each call and does not keep it, so that a
context is freed as soon as its last reference goes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from collections.abc import Awaitable
    from types import EllipsisType

    from jsengine.api.calls import Call, Pending
    from jsengine.api.cell import Cell
    from jsengine.api.context import Context
    from jsengine.api.markers import Verbatim
    from jsengine.api.options import Options
    from jsengine.api.source_maps import SourceMap
    from jsengine.api.values.handles import Handle, JSPromise


class Host(Protocol):
    def global_names(self, options: Options) -> tuple[str, ...]:
        """The globals that `create_global` makes when they are first read."""

    def start_services(self, options: Options) -> HostServices: ...


class HostServices(Protocol):
    """Those of one context."""

    @property
    def loop(self) -> HostLoop: ...

    @property
    def cells(self) -> HostCells: ...

    @property
    def source_maps(self) -> HostSourceMaps: ...

    def create_global(self, context: Context, name: str) -> object: ...

    def script(self, context: Context, name: str) -> Any:
        """The exports of one of the host's own scripts."""

    def write(self, level: str, text: str) -> None:
        """To the console."""

    def inspect(self, context: Context, value: object) -> str: ...

    def report(self, context: Context, error: BaseException, where: str = "") -> None:
        """For an error that has no caller to reach."""

    def require(self, context: Context, specifier: str) -> object: ...

    def load_module(self, context: Context, specifier: str, referrer: str | None, type: str | None) -> Handle: ...

    def import_meta(self, context: Context, name: str) -> object: ...

    def terminate(self, context: Context) -> None: ...

    def close(self, context: Context) -> None: ...

    def prepare_to_save(self, context: Context) -> dict[str, object]:
        """The functions that were lent, by the names under which another context's `lent_function` finds its own."""

    def lent_function(self, name: str) -> Verbatim: ...


class HostSourceMaps(Protocol):
    def has(self, serial: int) -> bool: ...

    def get(self, serial: int, filename: str, text: str) -> SourceMap | None: ...


class HostCells(Protocol):
    def run(self, context: Context, source: str, typescript: bool, time_limit: float | EllipsisType | None) -> Cell: ...

    async def run_asynchronously(
        self, context: Context, source: str, typescript: bool, time_limit: float | EllipsisType | None
    ) -> Cell: ...


class HostLoop(Protocol):
    """The event loop of one context."""

    def adopt(self, awaitable: Awaitable[object]) -> Handle:
        """Runs it for the running call, and gives the promise of its result."""

    def note_return(self, context: Context, call: Call) -> None:
        """A call has returned, and left timers or host tasks."""

    def note_change(self, context: Context) -> None:
        """A call has returned while others wait, and may have cleared what they were waiting for."""

    def run_jobs_of_others(self, context: Context, call: Call) -> None:
        """Until the next job is that call's, which is running."""

    def stop_call(self, context: Context, call: Call, error: BaseException) -> None: ...

    def wait(self, wait: Pending) -> Any: ...

    async def wait_asynchronously(self, wait: Pending) -> Any: ...

    def wait_for_promise(self, context: Context, promise: JSPromise, timeout: float | None) -> object: ...

    async def await_promise(self, context: Context, promise: JSPromise) -> object: ...

    def run_until_idle(self, context: Context) -> None: ...

    def finish_host_calls(self, context: Context) -> None:
        """And then closes the context."""

    async def finish_host_calls_asynchronously(self, context: Context) -> None: ...
