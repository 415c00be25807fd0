"""What the kernel refuses a child. A Python program stands in for an engine that has gone wrong."""

import json
import re
import socket
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import jsengine
from jsengine.sandbox import system_calls

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines")

PROGRAM = """
import json, os, resource, socket, sys, threading
from jsengine.sandbox.confinement import Confinement
port, mode, has_landlock = sys.argv[1:]
sys.path[:] = [entry for entry in sys.path if entry.startswith(sys.base_prefix) and "-packages" not in entry]
confinement = Confinement([])
confinement.known_rights *= has_landlock == "True"
confinement.enter(os.getppid())
lacks, allowed = confinement.restrict([("read", "r"), ("write", mode)]), []
for name, action in {
    "read granted": lambda: open("read/file").read(),
    "import": lambda: __import__("csv"),
    "thread": lambda: threading.Thread().start(),
    "write granted": lambda: open("write/new", "w").close(),
    "read other": lambda: open("other/file").read(),
    "read by link": lambda: open("read/link").read(),
    "list other": lambda: os.listdir("other"),
    "write read-only": lambda: open("read/file", "a").close(),
    "remove other": lambda: os.remove("other/spare"),
    "truncate": lambda: os.truncate("read/file", 0),
    "truncate by opening": lambda: os.open("read/file", os.O_RDONLY | os.O_TRUNC),
    "chmod": lambda: os.chmod("other/file", 0o600),
    "connect": lambda: socket.socket().connect(("127.0.0.1", int(port))),
    "datagrams": lambda: socket.socketpair(type=socket.SOCK_DGRAM),
    "fork": lambda: os.fork() or os._exit(0),
    "exec": lambda: os.execv(sys.executable, ["python", "-c", ""]),
    "signal": lambda: os.kill(os.getpid(), 0),
    "set limits": lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)),
}.items():
    try:
        action()
        allowed.append(name)
    except (OSError, ValueError):
        pass
print(json.dumps([lacks, allowed]))
"""
ALWAYS = ["read granted", "import", "thread"]


def try_things(folder: Path, mode: str, has_landlock: bool) -> tuple[list[str], list[str]]:
    for name in "read/file", "write/file", "other/file", "other/spare":
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("text")
    (folder / "read" / "link").symlink_to(folder / "other" / "file")
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [sys.executable, "-c", PROGRAM, str(server.getsockname()[1]), mode, str(has_landlock)]
        lacks, allowed = json.loads(subprocess.check_output(command, cwd=folder))
    if "seccomp" in lacks or (has_landlock and lacks):
        pytest.skip(f"This kernel lacks {lacks}")
    return lacks, allowed


def test_only_the_grants_are_open(tmp_path: Path) -> None:
    assert try_things(tmp_path, "rw", True) == ([], [*ALWAYS, "write granted"])


def test_without_landlock_files_can_be_read_but_not_changed(tmp_path: Path) -> None:
    assert try_things(tmp_path, "r", False) == (["Landlock"], [*ALWAYS, "read other", "read by link", "list other"])


def test_it_says_what_the_kernel_lacks(monkeypatch: pytest.MonkeyPatch) -> None:
    start = jsengine.Sandbox._start
    monkeypatch.setattr(jsengine.Sandbox, "_start", lambda *arguments: [start(*arguments), "Landlock"][1:])
    with warnings.catch_warnings(), pytest.raises(RuntimeWarning, match="no Landlock.*open files"):
        warnings.simplefilter("error", RuntimeWarning)
        jsengine.Sandbox()


@pytest.mark.parametrize(
    "machine, header", [("x86_64", "x86_64-linux-gnu/asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")]
)
def test_the_numbers_are_the_kernels(machine: str, header: str) -> None:
    path = Path("/usr/include", header)
    if not path.exists():
        pytest.skip(f"There is no {path}")
    known = {name: int(number) for name, number in re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", path.read_text())}
    known.setdefault("newfstatat", known.get("fstatat"))
    numbers = system_calls.Filters(machine).numbers
    assert numbers == {name: known.get(name, number if number > 430 else None) for name, number in numbers.items()}
