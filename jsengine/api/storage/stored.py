"""The stored form of scripts and snapshots. docs/snapshots.md describes it.

All but the inside of the image stays readable by every later release. Opening one whose image fits reads no manifest,
and imports nothing.
"""

from __future__ import annotations

import os

from jsengine import __version__
from jsengine._built import DIGEST
from jsengine.api.errors import FormatError
from jsengine.api.storage.images import Image, ScriptText, Storage, checksum, locate_scripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from jsengine.api.context import Path

MAGIC = b"\x89jsengin"
FORMAT_VERSION = 2
KINDS = {1: "Script", 2: "Snapshot"}
WORD = 8
# The words of the header.
MAGIC_WORD, CHECKSUM_WORD, VERSION_WORD, SIZE_WORD, KIND_WORD, BUILD_WORD, MANIFEST_SIZE_WORD, HEADER_WORDS = range(8)
HEADER_SIZE = HEADER_WORDS * WORD
THIS_BUILD = checksum(f"{__version__} {DIGEST}".encode())


def pack(kind: str, image: bytes, sources: Sequence[ScriptText], journal: bytes | memoryview = b"") -> bytes:
    import json

    scripts = [
        {
            "filename": source.filename,
            "typescript": source.is_typescript,
            "offset": offset,
            "size": size,
            "encoding": "utf-16-le" if wide else "latin-1",
        }
        for source, (offset, size, wide) in zip(sources, locate_scripts(image), strict=True)
    ]
    manifest = json.dumps({"scripts": scripts, "journal_size": len(journal)}).encode()
    manifest += b" " * (-len(manifest) % WORD)
    kind_number = next(number for number, name in KINDS.items() if name == kind)
    size = HEADER_SIZE + len(manifest) + len(image) + len(journal)
    words = FORMAT_VERSION, size, kind_number, THIS_BUILD, len(manifest)
    covered = b"".join([*(word.to_bytes(WORD, "little") for word in words), manifest, image, journal])
    return b"".join([MAGIC, checksum(covered).to_bytes(WORD, "little"), covered])


class StoredForm:
    """The first `size` bytes of the storage, checked. `origin` names them in errors."""

    def __init__(self, storage: Storage, size: int, kind: str, origin: str) -> None:
        self.size = size
        self.origin = origin
        self._storage = storage
        self._view = memoryview(storage)[:size]
        if problem := self._find_problem(kind):
            raise FormatError(f"{origin} {problem}")

    def _word(self, index: int) -> int:
        return int.from_bytes(self._view[index * WORD : (index + 1) * WORD], "little")

    @property
    def version(self) -> int:
        return self._word(VERSION_WORD)

    def _find_problem(self, kind: str) -> str | None:
        size = len(self._view)
        if not size or not MAGIC.startswith(self._view[: len(MAGIC)]):
            return f"is not a stored {kind}"
        if size < HEADER_SIZE:
            return f"is truncated: it has only {size} bytes"
        if size < self._word(SIZE_WORD):
            return f"is truncated: it has {size:,} of {self._word(SIZE_WORD):,} bytes"
        if checksum(self._view[VERSION_WORD * WORD :]) != self._word(CHECKSUM_WORD):
            return "has been altered: its checksum does not match"
        if self.version > FORMAT_VERSION:
            return f"has format version {self.version}, which needs a later jsengine than {__version__}"
        if KINDS.get(self._word(KIND_WORD)) != kind:
            return f"is a stored {KINDS.get(self._word(KIND_WORD), 'object of an unknown kind')}, not a {kind}"
        return None

    def _image_offset(self) -> int:
        return HEADER_SIZE + self._word(MANIFEST_SIZE_WORD)

    def load_image(self) -> Image | None:
        """None if another build wrote it. Call this only once; it leaves all but the compiled code as it is."""
        return Image(self._storage, self._image_offset()) if self._word(BUILD_WORD) == THIS_BUILD else None

    def manifest(self) -> dict[str, Any]:
        import json

        return json.loads(bytes(self._view[HEADER_SIZE : self._image_offset()]))

    def journal(self) -> memoryview:
        return self._view[self.size - self.manifest()["journal_size"] :]

    def sources(self) -> list[tuple[str, str, bool]]:
        """The text and the filename of each script, and whether it is TypeScript."""
        image = self._view[self._image_offset() :]
        return [
            (
                str(image[script["offset"] :][: script["size"]], script["encoding"], "surrogatepass"),
                script["filename"],
                script.get("typescript", False),
            )
            for script in self.manifest()["scripts"]
        ]


def read_bytes(data: bytes, kind: str, origin: str) -> StoredForm:
    storage = Storage(len(data))
    memoryview(storage)[:] = data
    return StoredForm(storage, len(data), kind, origin)


def read_file(path: Path, kind: str) -> StoredForm:
    # It is read, not mapped, since a mapped file that someone overwrites would crash the process.
    with open(os.fspath(path), "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size == 0:
            # A pipe tells no size.
            return read_bytes(file.read(), kind, os.fsdecode(path))
        storage = Storage(size)
        return StoredForm(storage, file.readinto(memoryview(storage)), kind, os.fsdecode(path))


def write_file(path: Path, data: bytes) -> None:
    """Whoever opens the path meanwhile, or after a crash, finds the old contents or the new."""
    target = os.path.realpath(os.fsdecode(path))
    partial = os.path.join(os.path.dirname(target), f".jsengine-{os.urandom(8).hex()}.partial")
    try:
        with open(partial, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, target)
    except BaseException as error:
        if os.path.exists(partial):
            os.unlink(partial)
        if isinstance(error, OSError) and error.filename == partial:
            raise type(error)(error.errno, error.strerror, os.fsdecode(path)) from None
        raise
