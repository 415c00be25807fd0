import os
from collections.abc import Iterator

from jsengine.api.context import Context

def snapshot_chunks(context: Context) -> Iterator[str]: ...
def heap_snapshot(context: Context, path: str | os.PathLike[str]) -> None: ...
