"""The one door through which the host's services read the world: files, clocks, randomness and the like.

While a snapshot is made, a subclass writes down each answer, and a later build is given those when it runs the scripts
again (see storage/journal.py). So these questions keep their meaning for good, however the services change.
"""

from __future__ import annotations

import os
import stat
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Answer = TypeVar("Answer")

FILE, FOLDER, LINK, OTHER = "file", "folder", "link", "other"
KINDS = {stat.S_IFREG: FILE, stat.S_IFDIR: FOLDER, stat.S_IFLNK: LINK}


def kind_of_mode(mode: int) -> str:
    return KINDS.get(stat.S_IFMT(mode), OTHER)


def kind_of_entry(entry: os.DirEntry[str]) -> str:
    return LINK if entry.is_symlink() else FILE if entry.is_file() else FOLDER if entry.is_dir() else OTHER


class Outside:
    """The world as it is. Paths are str, and failures are the system's own OSErrors."""

    def read_bytes(self, path: str) -> bytes:
        with open(path, "rb", buffering=0) as file:
            return file.read()

    def stat(self, path: str, follow_links: bool = True) -> os.stat_result:
        return os.stat(path, follow_symlinks=follow_links)

    def kind_of(self, path: str, follow_links: bool = True) -> str | None:
        """FILE, FOLDER, LINK or OTHER; None for whatever cannot be looked at."""
        try:
            return kind_of_mode(self.stat(path, follow_links).st_mode)
        except (OSError, ValueError):
            return None

    def list_folder(self, path: str) -> dict[str, str]:
        """The kind of each entry, by its name. Links are not followed."""
        with os.scandir(path) as entries:
            return {entry.name: kind_of_entry(entry) for entry in entries}

    def read_link(self, path: str) -> str:
        return os.readlink(path)

    def real_path(self, path: str) -> str:
        from jsengine.api import paths

        return paths.real_path(path)

    def working_folder(self) -> str:
        return os.getcwd()

    def random_bytes(self, count: int) -> bytes:
        return os.urandom(count)

    def wall_seconds(self, reader: str) -> float:
        """Since 1970. `reader` is the name by which a script asked, such as "performance.timeOrigin"."""
        return time.time()

    def steady_seconds(self, reader: str) -> float:
        """Since some fixed moment. `reader` is the name by which a script asked, such as "performance.now"."""
        return time.perf_counter()

    def ask(self, topic: str, function: Callable[..., Answer], *arguments: Any) -> Answer:
        """`function(*arguments)`, for any other input or effect. A later build does not call it, but gets the answer.

        `topic` is the name that scripts know it by, such as "fs.writeFile", and never changes; the answers to one topic
        come back in their order. An answer is None, a bool, number, str or bytes, or a list, tuple or dict of such; a
        failure is an OSError, a ValueError or a JSError.
        """
        return function(*arguments)


OUTSIDE = Outside()
