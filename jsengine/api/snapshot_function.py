"""Opens the stored pickles of `Snapshot.function` that name this module, and hold the snapshot as bare bytes."""

from typing import Any

from jsengine.api.snapshot import load_snapshot
from jsengine.api.storage import function


def load_function(token: bytes, snapshot: bytes, name: str, options: dict[str, Any]) -> function.SnapshotFunction:
    return function.load_function(token, (load_snapshot, (snapshot,)), name, options)
