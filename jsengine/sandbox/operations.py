"""What each request has the child's context do. Each gives a copy."""

from __future__ import annotations

from jsengine.api.context import Context
from jsengine.api.errors import Terminated
from jsengine.api.values.handles import to_python
from jsengine.host.loop.homes import ThreadHome
from jsengine.host.services import services_of
from jsengine.sandbox import internals, protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def make_context(options: dict[str, Any]) -> Context:
    open_exchange = options.pop("open_exchange")
    if "snapshot" in options:
        from jsengine.api.snapshot import load_snapshot

        options["snapshot"] = load_snapshot(options["snapshot"])
    context = Context(**options)
    context._options.open_exchange = open_exchange
    return context


def stop_thread(context: Context, thread: int) -> None:
    """Stops that thread's call, if it is running or waiting, and no other."""
    internals.terminate_if_inside(context, thread)
    if context._wait_count:
        ledger = services_of(context).loop.ledger
        for wait in tuple(ledger.waits):
            if isinstance(wait.home, ThreadHome) and wait.home.thread == thread:
                ledger.stop_call(context, wait.call, Terminated("The script was terminated"))


OPERATIONS: dict[int, Callable[..., object]] = {
    protocol.EVAL: internals.evaluate,
    protocol.LOAD: lambda context, limit, source, filename: context._run(source, filename),
    protocol.CALL: lambda context, limit, name, *arguments: context.call(name, *arguments, time_limit=limit),
    protocol.RUN_CELL: lambda context, limit, source, typescript: context.run_cell(
        source, typescript=typescript, time_limit=limit
    ),
    protocol.READ: lambda context, limit, name: to_python(context[name]),
    protocol.WRITE: lambda context, limit, name, value: context.__setitem__(name, value),
    protocol.DELETE: lambda context, limit, name: context.__delitem__(name),
    protocol.HAS: lambda context, limit, name: name in context,
    protocol.COLLECT: lambda context, limit: context.collect_garbage(),
    protocol.FINISH: lambda context, limit: context.close(),
}
