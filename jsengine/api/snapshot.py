"""Snapshot: the heap after some scripts ran, from which contexts start."""

from __future__ import annotations

from jsengine.api.context import Context
from jsengine.api.script import Script
from jsengine.api.storage import stored
from jsengine.api.storage.images import Image

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jsengine.api.context import Path
    from jsengine.api.storage.function import SnapshotFunction


class Snapshot:
    """The heap after the scripts ran, in order, in a `Context(**context_options)`. Each is a Script or source text.

    `Context(snapshot=...)` starts from a private copy, under its own options. What cannot be saved, such as a pending
    timer, is named in a TypeError. A snapshot never changes, and any thread may use it.
    """

    __module__ = "jsengine"
    __slots__ = ("__weakref__", "_form", "_image", "_packed", "_scripts")
    _form: stored.StoredForm
    _image: Image
    _packed: bytes | None
    _scripts: tuple[Script, ...] | None

    def __init__(self, *scripts: Script | str, **context_options: Any) -> None:
        from jsengine.api.storage.stages import build

        if context_options.get("isolate") is not None:
            raise TypeError("A snapshot is made in a new heap of its own, so it takes no isolate")
        self._adopt_bytes(build([*map(as_script, scripts)], context_options))

    def _adopt_bytes(self, data: bytes) -> None:
        self._adopt(stored.read_bytes(data, "Snapshot", "The snapshot"))
        self._packed = data

    def _adopt(self, form: stored.StoredForm) -> None:
        image = form.load_image()
        if image is None:
            from jsengine.api.storage.stages import rebuild

            self._adopt_bytes(rebuild(form, load_snapshot))
        else:
            self._form, self._image, self._packed, self._scripts = form, image, None, None

    @classmethod
    def _from_stored(cls, form: stored.StoredForm) -> Snapshot:
        snapshot = cls.__new__(cls)
        snapshot._adopt(form)
        return snapshot

    @classmethod
    def open(cls, path: Path) -> Snapshot:
        """Reads what `save` wrote. If another build of jsengine did, its scripts run again, against a record.

        Like a pickle, the file must be trusted.
        """
        return cls._from_stored(stored.read_file(path, "Snapshot"))

    def save(self, path: Path) -> None:
        """Writes it atomically."""
        stored.write_file(path, self._pack())

    @property
    def scripts(self) -> tuple[Script, ...]:
        """The scripts that made it."""
        if self._scripts is None:
            # The image keeps only the code that its heap can still run.
            sources = self._image.sources()
            self._scripts = tuple(Script(source.text, source.filename, source.is_typescript) for source in sources)
        return self._scripts

    def function(self, name: str, **context_options: Any) -> SnapshotFunction:
        """A picklable, thread-safe callable that behaves like `Context.call` of that name.

        It keeps a `Context(snapshot=self, **context_options)` for each thread that calls it.
        """
        from jsengine.api.storage.function import SnapshotFunction

        return SnapshotFunction(self, name, context_options)

    def __reduce__(self) -> tuple[object, ...]:
        return load_snapshot, (self._pack(),)

    def _pack(self) -> bytes:
        if self._packed is None:
            # Loading used up the bytes that were read, so a copy of the heap is written anew.
            from jsengine.api.storage.stages import ignore_output, pack

            with Context(snapshot=self, jit=False, memory_limit=None, console=ignore_output) as context:
                self._packed = pack(context, self._image.sources(), self._form.journal())
        return self._packed

    def _join(self, context: Context) -> None:
        from jsengine.api.storage.stages import join

        join(context, self)

    def __repr__(self) -> str:
        names = ", ".join(repr(source.filename) for source in self._image.sources())
        return f"<jsengine.Snapshot of {names or 'no scripts'}, {self._form.size:,} bytes>"


def load_snapshot(data: bytes) -> Snapshot:
    """Pickles name this function."""
    return Snapshot._from_stored(stored.read_bytes(data, "Snapshot", "The pickle"))


def as_script(script: object) -> Script:
    if isinstance(script, Script):
        return script
    if isinstance(script, str):
        return Script(script)
    raise TypeError(f"Snapshot() takes Scripts or source text, not {type(script).__name__}; see Script.from_file")
