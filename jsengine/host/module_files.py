"""The files that modules may come from: what lies below `module_paths` once symlinks and `..` are resolved.

Below a node_modules folder that is any file. Elsewhere it is only scripts, JSON and WebAssembly, with no part of the
path starting with a dot, since an application's folder also holds its secrets. Of any other file, not even the
existence shows.

The system is asked about each path once. The answers are dropped when a script moves or removes files.
"""

from __future__ import annotations

import os
import sys
from _thread import RLock

from jsengine.api import primitives
from jsengine.api.errors import MemoryLimitError
from jsengine.api.outside import FILE, FOLDER, LINK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.api.outside import Outside

SEPARATOR = os.sep
PACKAGES = "node_modules"
IN_PACKAGES = SEPARATOR + PACKAGES + SEPARATOR
MODULE_EXTENSIONS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx", ".json", ".wasm")
# The links there lead anywhere, so following them would tell of the host's processes and open files.
PROCESS_FOLDERS = ("/proc/", "/dev/fd/", "/dev/std")
# Scripts choose the keys of the caches, which no memory limit counts.
MOST_CACHED = 100_000
LONGEST_CACHED = 400
DEEPEST_PATH = 100
ALWAYS_FITTING_SIZE = 1 << 20


def drive_of(path: str) -> str:
    """On Windows, the drive letter or the network share."""
    return os.path.normcase(os.path.splitdrive(path)[0]) if sys.platform == "win32" else ""


def with_separator(folder: str) -> str:
    return folder if folder.endswith(SEPARATOR) else folder + SEPARATOR


def require_room(size: int) -> None:
    """Before Python holds that many bytes for a script."""
    if size <= ALWAYS_FITTING_SIZE:
        return
    limit = primitives.heap_stats(primitives.current_context())["memory_limit"]
    if size > limit:
        raise MemoryLimitError(f"The script needed more than the memory limit of {limit:,} bytes")


class ModuleFiles:
    # How often any script of this process has moved or removed a file: contexts may be granted the same folder.
    rearrangements = 0
    # Held from the check of a path to its use, so that no other thread's script moves a link into it.
    lock = RLock()

    def __init__(self, roots: tuple[str, ...], outside: Outside) -> None:
        self.outside = outside
        self.prefixes = tuple(map(with_separator, roots))
        self.drives = {drive_of(root) for root in roots}
        # The files that the command line names, which load whatever they are called.
        self.programs: set[str] = set()
        self.forget()

    def forget(self) -> None:
        self.seen_rearrangements = ModuleFiles.rearrangements
        self.places: dict[str, tuple[str, str]] = {}
        self.absent: set[str] = set()

    def is_stale(self) -> bool:
        return self.seen_rearrangements != ModuleFiles.rearrangements

    def locate(self, path: str) -> tuple[str, str] | None:
        """The real path and the kind of what a normalized, absolute path leads to, granted or not."""
        if place := self.places.get(path):
            return place
        if path in self.absent or (len(path) > DEEPEST_PATH and path.count(SEPARATOR) > DEEPEST_PATH):
            return None
        place = self._locate_at_once(path) if sys.platform == "win32" else self._locate_in_folder(path)
        if len(path) <= LONGEST_CACHED:
            if len(self.places) + len(self.absent) > MOST_CACHED:
                self.places, self.absent = {}, set()
            if place:
                self.places[path] = place
            else:
                self.absent.add(path)
        return place

    def _locate_in_folder(self, path: str) -> tuple[str, str] | None:
        folder, _, name = path.rpartition("/")
        if not name:
            return "/", FOLDER
        if folder:
            place = self.locate(folder)
            if place is None or place[1] != FOLDER:
                return None
            if place[0] != folder:
                return self.locate(with_separator(place[0]) + name)
        kind = self.outside.kind_of(path, False)
        if kind == LINK:
            return self._locate_at_once(path)
        return (path, kind) if kind else None

    def _locate_at_once(self, path: str) -> tuple[str, str] | None:
        # Resolving a path on a share would connect to its server.
        if drive_of(path) not in self.drives or "\0" in path or path.startswith(PROCESS_FOLDERS):
            return None
        real = self.outside.real_path(path)
        kind = self.outside.kind_of(real, False)
        return (real, kind) if kind and kind != LINK else None

    def is_folder(self, path: str) -> bool:
        """Only to save looking further: the answer must not reach a script."""
        place = self.locate(path)
        return place is not None and place[1] == FOLDER

    def is_granted(self, real: str) -> bool:
        return with_separator(real).startswith(self.prefixes)

    def leads_outside(self, path: str) -> bool:
        """Whether the path, or as much of it as exists, is beyond the roots."""
        if drive_of(path) not in self.drives or path.replace("//", "/").startswith(PROCESS_FOLDERS):
            return True
        try:
            return not self.is_granted(self.outside.real_path(path))
        except ValueError:
            return False

    def may_load(self, real: str) -> bool:
        if IN_PACKAGES in real:
            return real.startswith(self.prefixes)
        if real.endswith(MODULE_EXTENSIONS):
            for prefix in self.prefixes:
                if real.startswith(prefix) and SEPARATOR + "." not in real[len(prefix) - 1 :]:
                    return True
        return real in self.programs

    def file(self, path: str) -> str | None:
        """The real path, if it is that of a file which may be loaded."""
        place = self.locate(path)
        return place[0] if place and place[1] == FILE and self.may_load(place[0]) else None

    def read(self, real: str) -> bytes:
        """Of a path that `file` gave."""
        require_room(self.outside.stat(real).st_size)
        return self.outside.read_bytes(real)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: setattr(ModuleFiles, "lock", RLock()))
