"""The system calls behind `fs`. Each checks its paths against the grants, and takes only files and folders."""

from __future__ import annotations

import errno
import os
import stat

from jsengine.api import primitives
from jsengine.api.outside import FILE, FOLDER, LINK
from jsengine.host.file_grants import READ_ONLY, FileGrants, Refused
from jsengine.host.module_files import ModuleFiles, require_room

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from jsengine.api.options import Options
    from jsengine.host.services import Services

# Linux's numbers, which scripts use on every system.
ACCESS_MODE, CREATE, EXCLUSIVE, TRUNCATE, APPEND = 3, 0o100, 0o200, 0o1000, 0o2000
ONLY_FOLDER, NO_FOLLOW = 1 << 16, 1 << 17
SYSTEM_FLAGS = {
    1: os.O_WRONLY,
    2: os.O_RDWR,
    CREATE: os.O_CREAT,
    EXCLUSIVE: os.O_EXCL,
    TRUNCATE: os.O_TRUNC,
    APPEND: os.O_APPEND,
}
ALWAYS_SET_FLAGS = getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
MAY_EXECUTE, MAY_WRITE = 1, 2
# Neither setuid nor its kin.
PERMISSION_BITS = 0o777
FIRST_DESCRIPTOR = 3
# The host's process has only so many.
MOST_DESCRIPTORS = 256
LARGEST_READ = 1 << 24
LONGEST_DECODED = 1 << 18
BYTES_PER_ENTRY = 100
PASSAGE_STATUS = [0, stat.S_IFDIR | 0o555, 1, 0, 0, *[0] * 8]


def failure(number: int) -> OSError:
    return OSError(number, "")


def describe(status: os.stat_result) -> list[int]:
    """The device, mode, links, inode and size, and then seconds and nanoseconds for each of the four times."""
    times = (status.st_atime_ns, status.st_mtime_ns, status.st_ctime_ns)
    numbers = [status.st_dev, status.st_mode, status.st_nlink, status.st_ino, status.st_size]
    for time in (*times, int(getattr(status, "st_birthtime", 0) * 10**9) or min(times)):
        numbers += divmod(time, 10**9)
    return numbers


class Reader:
    """Its public methods are the operations that a stored snapshot can answer by path."""

    def __init__(self, grants: FileGrants) -> None:
        self._grants = grants
        self._outside = grants.outside

    def status(self, path: str, follows_last: bool) -> list[int]:
        real = self._grants.visible(path, follows_last)
        return PASSAGE_STATUS if self._grants.is_passage(real) else describe(self._outside.stat(real, False))

    def access(self, path: str, mode: int) -> None:
        permissions = self.status(path, True)[1]
        if mode & MAY_WRITE:
            self._grants.writable(path)
        if (mode & MAY_EXECUTE and not permissions & 0o111) or (mode & MAY_WRITE and not permissions & 0o222):
            raise failure(errno.EACCES)

    def real_path(self, path: str) -> str:
        self.status(path, True)
        return self._grants.visible(path)

    def read_link(self, path: str) -> str:
        if not stat.S_ISLNK(self.status(path, False)[1]):
            raise failure(errno.EINVAL)
        return self._outside.read_link(self._grants.visible(path, False))

    def read_bytes(self, path: str) -> bytes:
        real = self._grants.readable(path)
        status = self._outside.stat(real, False)
        if not stat.S_ISREG(status.st_mode):
            raise failure(errno.EISDIR if stat.S_ISDIR(status.st_mode) else errno.EACCES)
        require_room(status.st_size)
        return self._outside.read_bytes(real)

    def read_text(self, path: str) -> str | bytes:
        """A long one is left for the script to decode, which saves a copy."""
        data = self.read_bytes(path)
        return data if len(data) > LONGEST_DECODED else data.decode(errors="replace")

    def list_folder(self, path: str) -> list[tuple[str, str]]:
        real = self._grants.visible(path)
        if self._grants.is_passage(real):
            return []
        entries = self._outside.list_folder(real)
        require_room(len(entries) * BYTES_PER_ENTRY)
        return sorted((name, kind) for name, kind in entries.items() if not self._leads_out(real, name, kind))

    def _leads_out(self, folder: str, name: str, kind: str) -> bool:
        if kind != LINK:
            return False
        primitives.check_limits()
        return not self._grants.is_visible(self._outside.real_path(os.path.join(folder, name)))


class Actor:
    """Its public methods are the operations that change something, or use a descriptor."""

    def __init__(self, grants: FileGrants) -> None:
        self._grants = grants
        # By the number that the script has: the system's descriptor, and the real path that was opened.
        self._open_files: dict[int, tuple[int, str]] = {}

    def _descriptor(self, number: int) -> int:
        if number not in self._open_files:
            raise failure(errno.EBADF)
        return self._open_files[number][0]

    def _path_of(self, target: str | int) -> str:
        if isinstance(target, str):
            return target
        self._descriptor(target)
        return self._open_files[target][1]

    def open(self, path: str, flags: int, mode: int) -> int:
        changes = flags & (ACCESS_MODE | CREATE | TRUNCATE | APPEND)
        follows_last = not flags & (NO_FOLLOW | EXCLUSIVE)
        real = self._grants.writable(path, follows_last) if changes else self._grants.readable(path)
        if len(self._open_files) >= MOST_DESCRIPTORS:
            raise failure(errno.EMFILE)
        kind = self._grants.outside.kind_of(real, False)
        if kind not in (None, FILE, FOLDER, LINK):
            raise failure(errno.EACCES)
        if flags & ONLY_FOLDER and kind == FILE:
            raise failure(errno.ENOTDIR)
        system_flags = sum(flag for bit, flag in SYSTEM_FLAGS.items() if flags & bit) | ALWAYS_SET_FLAGS
        number = min(set(range(FIRST_DESCRIPTOR, FIRST_DESCRIPTOR + len(self._open_files) + 1)) - set(self._open_files))
        self._open_files[number] = os.open(real, system_flags, mode & PERMISSION_BITS), real
        return number

    def close(self, number: int) -> None:
        descriptor = self._descriptor(number)
        del self._open_files[number]
        os.close(descriptor)

    def _at(self, number: int, position: int | None, transfer: Callable[[int, Any], Any], operand: object) -> Any:
        descriptor = self._descriptor(number)
        if position is None:
            return transfer(descriptor, operand)
        current = os.lseek(descriptor, 0, os.SEEK_CUR)
        os.lseek(descriptor, position, os.SEEK_SET)
        try:
            return transfer(descriptor, operand)
        finally:
            os.lseek(descriptor, current, os.SEEK_SET)

    def read(self, number: int, length: int, position: int | None) -> bytes:
        return self._at(number, position, os.read, min(length, LARGEST_READ))

    def write(self, number: int, data: bytes, position: int | None) -> int:
        return self._at(number, position, os.write, data)

    def open_status(self, number: int) -> list[int]:
        return describe(os.fstat(self._descriptor(number)))

    def truncate(self, number: int, length: int) -> None:
        os.ftruncate(self._descriptor(number), length)

    def flush(self, number: int) -> None:
        os.fsync(self._descriptor(number))

    def set_mode(self, target: str | int, mode: int) -> None:
        real = self._grants.writable(self._path_of(target))
        # A sandbox may change no mode, and yet should be able to copy files.
        if os.stat(real).st_mode & 0o7777 != mode & PERMISSION_BITS:
            os.chmod(real, mode & PERMISSION_BITS)

    def set_times(self, target: str | int, accessed: float, modified: float, follows_last: bool) -> None:
        follows_last = follows_last or os.utime not in os.supports_follow_symlinks
        real = self._grants.writable(self._path_of(target), follows_last)
        os.utime(real, (accessed, modified), follow_symlinks=follows_last)

    def make_folder(self, path: str, mode: int) -> None:
        real = self._grants.visible(path, False, READ_ONLY)
        if self._grants.is_passage(real) or os.path.lexists(real):
            raise failure(errno.EEXIST)
        os.mkdir(self._grants.writable(path, False), mode & PERMISSION_BITS)

    def link(self, existing: str, path: str) -> None:
        # The new name would let the script write to the old file.
        os.link(self._grants.writable(existing), self._grants.writable(path, False))

    def _rearrange(self, change: Callable[..., None], *paths: str) -> None:
        try:
            change(*map(self._grants.movable, paths))
        finally:
            ModuleFiles.rearrangements += 1

    def rename(self, old: str, new: str) -> None:
        self._rearrange(os.replace, old, new)

    def unlink(self, path: str) -> None:
        self._rearrange(os.unlink, path)

    def remove_folder(self, path: str, with_hidden_links: bool) -> None:
        if with_hidden_links and not os.path.islink(real := self._grants.movable(path)):
            for name, kind in self._grants.outside.list_folder(real).items():
                if kind == LINK:
                    os.unlink(os.path.join(real, name))
        self._rearrange(os.rmdir, path)


def operations_of(owner: object) -> dict[str, Callable[..., object]]:
    return {name: getattr(owner, name) for name in vars(type(owner)) if not name.startswith("_")}


class FileSystem:
    def __init__(self, options: Options) -> None:
        grants = FileGrants(options)
        self.outside = options.outside
        self.actor = Actor(grants)
        self.readings = operations_of(Reader(grants))
        self.actions = operations_of(self.actor)

    def perform(self, operation: str, arguments: tuple[object, ...]) -> object:
        """The result, or else an object with the `failure`'s code and perhaps `advice`."""
        with ModuleFiles.lock:
            if operation in self.readings:
                return attempt(self.readings[operation], arguments)
            return self.outside.ask(f"fs.{operation}", attempt, self.actions[operation], arguments)

    def prepare_to_save(self) -> None:
        if self.actor._open_files:
            raise TypeError("A snapshot cannot hold an open file; close it, or open it after the context is restored")

    def close(self) -> None:
        while self.actor._open_files:
            os.close(self.actor._open_files.popitem()[1][0])

    __del__ = close


def attempt(operation: Callable[..., object], arguments: tuple[object, ...]) -> object:
    try:
        return operation(*arguments)
    except OSError as error:
        advice = error.strerror if isinstance(error, Refused) else None
        return {"failure": errno.errorcode.get(error.errno or errno.EIO, "EIO"), "advice": advice}
    except (ValueError, OverflowError):
        return {"failure": "EINVAL", "advice": None}


def lend(services: Services) -> dict[str, object]:
    return {"perform": lambda operation, *arguments: services.files.perform(operation, arguments)}
