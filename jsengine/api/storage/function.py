"""What `Snapshot.function` returns.

A pool pickles its callable again for each task. So a process remembers the last few that it unpickled, by a token that
all copies of one callable share, and a worker's contexts outlive the task that made them.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from jsengine.api.context import Context
from jsengine.api.errors import MemoryLimitError

if TYPE_CHECKING:
    from jsengine.api.snapshot import Snapshot

MOST_REMEMBERED = 16

# The one that was unpickled last comes last.
_remembered: dict[bytes, SnapshotFunction] = {}


class SnapshotFunction:
    """Calls one JavaScript function, in a context that the calling thread keeps from call to call."""

    def __init__(self, snapshot: Snapshot, name: str, options: dict[str, Any], token: bytes | None = None) -> None:
        if not isinstance(name, str):
            raise TypeError(f"function() takes the name of a function, not a {type(name).__name__}")
        self.__name__ = name
        self._snapshot = snapshot
        self._options = options
        self._token = token or os.urandom(16)
        self._threads = threading.local()
        if token is None:
            # Wrong options are better reported here than by every task.
            self._new_context().close()

    def _new_context(self) -> Context:
        return Context(snapshot=self._snapshot, **self._options)

    def __call__(self, *arguments: object) -> Any:
        kept = self._threads.__dict__
        # A forked child would otherwise go on from its parent's state, and draw the same random numbers.
        if kept.get("process") != os.getpid():
            kept.update(context=self._new_context(), process=os.getpid())
        try:
            return kept["context"].call(self.__name__, *arguments)
        except MemoryLimitError:
            # Nobody can reach this context to drop what the script kept.
            kept.clear()
            raise

    def __reduce__(self) -> tuple[object, ...]:
        return load_function, (self._token, self._snapshot.__reduce__(), self.__name__, self._options)

    def __repr__(self) -> str:
        return f"<function {self.__name__!r} of {self._snapshot!r}>"


def load_function(
    token: bytes, snapshot: tuple[Callable[..., Snapshot], tuple[object, ...]], name: str, options: dict[str, Any]
) -> SnapshotFunction:
    """Pickles name this function. It loads the snapshot only if it does not know the token."""
    load, arguments = snapshot
    function = _remembered.pop(token, None) or SnapshotFunction(load(*arguments), name, options, token)
    _remembered[token] = function
    for oldest in list(_remembered)[:-MOST_REMEMBERED]:
        _remembered.pop(oldest, None)
    return function
