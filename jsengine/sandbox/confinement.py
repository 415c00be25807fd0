"""What Linux holds a child to: seccomp for sockets, processes and signals, and Landlock for files.

Both bind only the calling thread and those that it starts later, so they are set while the child has just one.
https://docs.kernel.org/userspace-api/landlock.html
"""

from __future__ import annotations

import contextlib
import ctypes
import os
import platform
import signal
import struct
import sys
import sysconfig
import zoneinfo
from collections.abc import Iterable, Iterator

from jsengine.sandbox.system_calls import INSTRUCTION, MACHINES, Filters

PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS = 1, 38
SECCOMP_SET_MODE_FILTER = 1
CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION, RULE_PATH_BENEATH = 1, 1

WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_REG, MAKE_SYM, REFER, TRUNCATE = (1 << bit for bit in (7, 8, 12, 13, 14))
READING = READ_FILE | READ_DIR
WRITING = READING | WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | MAKE_SYM | REFER | TRUNCATE
# The rights that versions 1, 2 and 3 of Landlock know.
KNOWN_RIGHTS = (REFER - 1, TRUNCATE - 1, 2 * TRUNCATE - 1)

# What the C library, LLVM and the time zones read.
SYSTEM_FILES = (
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/proc/cpuinfo",
    "/sys/devices/system/cpu",
    *zoneinfo.TZPATH,
)
SITE_FOLDERS = ("site-packages", "dist-packages")


def without_other_code(folder: str, depth: int = 2) -> Iterator[str]:
    """The folder, or else its parts, so that the packages that are installed within it are left out."""
    with contextlib.suppress(OSError):
        names = os.listdir(folder)
        inner = [name for name in names if depth and name.startswith("python")]
        if not inner and not set(names).intersection(SITE_FOLDERS):
            yield folder
            return
        for name in names:
            path = os.path.join(folder, name)
            if name in inner and os.path.isdir(path):
                yield from without_other_code(path, depth - 1)
            elif name not in SITE_FOLDERS:
                yield path


def library_folders() -> set[str]:
    """Where the loader finds what Python's extension modules need."""
    folders = {os.path.join(sys.base_prefix, "lib")} if os.path.isdir(f"{sys.base_prefix}/conda-meta") else set()
    with contextlib.suppress(OSError), open("/proc/self/maps") as maps:
        paths = {line.split(maxsplit=5)[-1].strip() for line in maps}
        folders.update(os.path.dirname(path) for path in paths if os.path.basename(path).startswith("libc.so"))
    return folders


class Confinement:
    """It is made in the fork server. `code` has the paths of the engine and of the packages that it may import."""

    def __init__(self, code: Iterable[str]) -> None:
        self.is_linux = sys.platform == "linux"
        self.lacks: list[str] = []
        if not self.is_linux:
            return
        self.libc = ctypes.CDLL(None, use_errno=True)
        self.libc.syscall.restype = ctypes.c_long
        self.filters = Filters(platform.machine()) if platform.machine() in MACHINES else None
        version = self._call(CREATE_RULESET, 0, 0, ASK_VERSION)
        self.known_rights = KNOWN_RIGHTS[min(version, len(KNOWN_RIGHTS)) - 1] if version > 0 else 0
        standard = {sysconfig.get_path("stdlib"), os.path.dirname(os.__file__)}
        folders = {os.path.realpath(each) for each in (*standard, *library_folders())}
        paths = {*code, *SYSTEM_FILES, *sys.path, *(path for each in folders for path in without_other_code(each))}
        # Python lists a folder before it imports from it.
        self.rules = dict.fromkeys(paths, READING) | dict.fromkeys(standard, READ_DIR)
        self.rules |= {each: READING for each in standard if [each] == [*without_other_code(each)]}
        self.ruleset = -1

    def _call(self, number: int, *arguments: int | bytes) -> int:
        words = (ctypes.c_long(each) if isinstance(each, int) else each for each in (number, *arguments))
        return self.libc.syscall(*words)

    def _control(self, option: int, value: int) -> None:
        self.libc.prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))

    def _filter(self, program: bytes) -> bool:
        assert self.filters is not None
        steps = ctypes.create_string_buffer(program)
        header = struct.pack("HP", len(program) // INSTRUCTION.size, ctypes.addressof(steps))
        return self._call(self.filters.numbers["seccomp"], SECCOMP_SET_MODE_FILTER, 0, header) == 0

    def _allow(self, path: str, rights: int) -> None:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            return
        # A file takes only the rights that files can have.
        for asked in (rights & self.known_rights, rights & READ_FILE):
            if self._call(ADD_RULE, self.ruleset, RULE_PATH_BENEATH, struct.pack("=Qi", asked, descriptor), 0) == 0:
                break
        os.close(descriptor)

    def enter(self, server: int) -> None:
        """In a new child: all that does not depend on its grants."""
        if not self.is_linux:
            return
        self._control(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != server:
            os._exit(1)
        # If memory runs out, the kernel should choose this process before its parent.
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "wb", buffering=0) as file:
            file.write(b"1000")
        self._control(PR_SET_NO_NEW_PRIVS, 1)
        if self.filters is None or not self._filter(self.filters.for_child(os.getpid())):
            self.lacks.append("seccomp")
        if self.known_rights:
            self.ruleset = self._call(CREATE_RULESET, struct.pack("Q", self.known_rights), 8, 0)
            for path, rights in self.rules.items():
                self._allow(path, rights)

    def restrict(self, grants: Iterable[tuple[str, str]]) -> list[str]:
        """To those folders, each "r" or "rw". Gives the names of the means that the kernel lacks."""
        if not self.is_linux:
            return []
        grants = list(grants)
        for folder, mode in grants if self.ruleset >= 0 else ():
            self._allow(folder, WRITING if mode == "rw" else READING)
        if self.ruleset < 0 or self._call(RESTRICT_SELF, self.ruleset, 0) != 0:
            self.lacks.append("Landlock")
            if self.filters and all(mode == "r" for _, mode in grants):
                self._filter(self.filters.against_writing())
        if self.ruleset >= 0:
            os.close(self.ruleset)
        return self.lacks
