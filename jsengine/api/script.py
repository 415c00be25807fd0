"""Script: source that is parsed once, for any number of contexts."""

from __future__ import annotations

import os

from jsengine.api.context import Context
from jsengine.api.files import read_source
from jsengine.api.storage import stored
from jsengine.api.storage.images import compile_script, script_image

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import EllipsisType
    from typing import Any

    from jsengine.api.context import Path


class Script:
    """A classic script, compiled. It runs in any context of any isolate, and in several threads at once.

    Source that does not parse raises JSSyntaxError here. `filename` names it in stacks. It is TypeScript if
    `typescript` or the filename's extension says so.
    """

    __module__ = "jsengine"
    __slots__ = ("__weakref__", "_compiled")

    def __init__(self, source: str, filename: str = "<script>", typescript: bool = False) -> None:
        for text in source, filename:
            if not isinstance(text, str):
                raise TypeError(f"Source text and its filename must be str, not {type(text).__name__}")
        with Context(jit=False, memory_limit=None) as context:
            self._compiled = compile_script(context, source, filename, typescript)

    @classmethod
    def from_file(cls, path: Path) -> Script:
        """Compiles a UTF-8 file."""
        return cls(read_source(path), os.fsdecode(path))

    @classmethod
    def open(cls, path: Path) -> Script:
        """Reads what `save` wrote, in this release or an earlier one. Like a pickle, the file must be trusted."""
        return cls._from_stored(stored.read_file(path, "Script"))

    @classmethod
    def _from_stored(cls, form: stored.StoredForm) -> Script:
        image = form.load_image()
        if image is None:
            return cls(*form.sources()[0])
        script = cls.__new__(cls)
        script._compiled = image.script()
        return script

    @property
    def source(self) -> str:
        """Its text."""
        return self._compiled.source.text

    @property
    def filename(self) -> str:
        """Its name in stacks."""
        return self._compiled.source.filename

    def run(self, context: Context, *, time_limit: float | EllipsisType | None = ...) -> Any:
        """Like `context.eval` of its source."""
        if not isinstance(context, Context):
            raise TypeError(f"run() takes a Context, not {type(context).__name__}")
        return self._compiled.run(context, time_limit)

    def _pack(self) -> bytes:
        return stored.pack("Script", script_image(self._compiled), [self._compiled.source])

    def save(self, path: Path) -> None:
        """Writes it atomically, with the bytecode of every function that has run so far."""
        stored.write_file(path, self._pack())

    def __reduce__(self) -> tuple[object, ...]:
        return load_script, (self._pack(),)

    def __repr__(self) -> str:
        return f"<jsengine.Script {self.filename!r}>"


def load_script(data: bytes) -> Script:
    """Pickles name this function."""
    return Script._from_stored(stored.read_bytes(data, "Script", "The pickle"))
