"""Starting and ending the child processes.

Python takes tens of milliseconds to start, so one clean process (fork_server.py) is started once, and forks the
children. One more is always forked ahead. The server alone signals them, since only it knows that their numbers are
still theirs. Windows cannot fork, and there each child is started anew.
"""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import threading

from jsengine.api.errors import Error
from jsengine.sandbox.channel import Channel, Hangup, Stall, open_sockets, socket_pair, wait_for_any
from jsengine.sandbox.protocol import NUMBER, OPEN_LINE, TOO_MUCH_MEMORY
from jsengine.sandbox.wire import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

CAN_FORK = hasattr(os, "fork")
PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
BOOTSTRAP = """\
import sys
sys.path.append(sys.argv[1])
import jsengine
del sys.path[-1]
from jsengine.sandbox import {0}
{0}.main()
"""
# Python itself may not start without these. They are removed as soon as it has.
LOADER_VARIABLES = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")
START_SECONDS = 60
END_SECONDS = 5


def start_python(module: str, stdin: int | socket.socket, stderr: int) -> subprocess.Popen[bytes]:
    if getattr(sys, "frozen", False) or not sys.executable:
        raise Error("A Sandbox needs a Python to start, and sys.executable is none in this program")
    # Relative entries are the working folder, where a stray file could stand in for a library.
    search_path = [entry for entry in sys.path if isinstance(entry, str) and os.path.isabs(entry)]
    flags = ["-I", "-S", "-B", *(["-X", "utf8"] if sys.getfilesystemencoding() == "utf-8" else [])]
    arguments = ["-c", BOOTSTRAP.format(module), os.path.dirname(PACKAGE_FOLDER), json.dumps(search_path)]
    return subprocess.Popen(
        [sys.executable, *flags, *arguments],
        stdin=stdin if isinstance(stdin, int) else stdin.fileno(),
        stdout=subprocess.DEVNULL,
        stderr=stderr,
        env={name: os.environ[name] for name in LOADER_VARIABLES if name in os.environ},
        cwd=os.path.abspath(os.sep),
        # So that Ctrl-C is the parent's to deal with.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def describe_end(status: int | None) -> str:
    if status == TOO_MUCH_MEMORY:
        return "took far more memory than its limit, and was killed"
    if status is None or status >= 0:
        return "ended" if status is None else f"ended with status {status}"
    names = {each.value: each.name for each in signal.Signals}
    return f"was killed by {names.get(-status, f'signal {-status}')}"


class ForkedProcess:
    """The server kills it when this end of its `lifeline` closes, as it does if the parent dies."""

    pid = 0

    def __init__(self, server: socket.socket) -> None:
        pairs = [socket_pair() for _ in range(3)]
        (self.lifeline, self.control, self.line), theirs = zip(*pairs, strict=True)
        try:
            socket.send_fds(server, [b"F"], [each.fileno() for each in theirs])
        except OSError:
            self.close()
            raise Hangup from None
        finally:
            for each in theirs:
                each.close()

    def _read_number(self, seconds: float) -> int | None:
        with contextlib.suppress(OSError, ValueError, struct.error):
            if wait_for_any([self.lifeline], seconds):
                return NUMBER.unpack(self.lifeline.recv(NUMBER.size))[0]
        return None

    def adopt(self, memory_ceiling: int) -> None:
        self.pid = self._read_number(START_SECONDS) or 0
        if self.pid < 0:
            raise OSError(-self.pid, f"Cannot start a sandbox's process: {os.strerror(-self.pid)}")
        try:
            self.lifeline.sendall(NUMBER.pack(memory_ceiling))
        except OSError:
            raise Hangup from None

    def open_line(self, number: int, control: Channel, patience: float) -> socket.socket:
        ours, theirs = socket_pair()
        try:
            if not wait_for_any([self.control], patience, to_write=True):
                raise Stall
            socket.send_fds(self.control, [encode((OPEN_LINE, number))], [theirs.fileno()])
        except BaseException:
            ours.close()
            raise
        finally:
            theirs.close()
        return ours

    def end(self) -> int | None:
        """Kills it unless it is dead, and gives its exit status."""
        with contextlib.suppress(OSError):
            self.lifeline.shutdown(socket.SHUT_WR)
        with self.lifeline:
            return self._read_number(END_SECONDS) if self.pid else None

    def close(self) -> None:
        for each in self.lifeline, self.control, self.line:
            each.close()


class SpawnedProcess:
    """It connects to a port on loopback for each socket, and ends itself when the control socket closes."""

    def __init__(self) -> None:
        self.popen = start_python("child", subprocess.PIPE, subprocess.DEVNULL)
        self.pid = self.popen.pid
        assert self.popen.stdin is not None
        try:
            with self.popen.stdin as invitations:
                self.control = accept(lambda *invitation: os.write(invitations.fileno(), invite(*invitation)))
                self.line = accept(lambda *invitation: os.write(invitations.fileno(), invite(*invitation)))
        except BaseException:
            self.end()
            raise

    def adopt(self, memory_ceiling: int) -> None:
        pass

    def open_line(self, number: int, control: Channel, patience: float) -> socket.socket:
        return accept(lambda *invitation: control.send(encode((OPEN_LINE, number, *invitation))))

    def end(self) -> int | None:
        self.popen.kill()
        return self.popen.wait()

    def close(self) -> None:
        self.end()
        self.control.close()
        self.line.close()


def invite(port: int, password: str) -> bytes:
    return f"{port} {password}\n".encode()


def accept(send_invitation: Callable[[int, str], object]) -> socket.socket:
    password = os.urandom(16).hex()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(START_SECONDS)
        send_invitation(listener.getsockname()[1], password)
        connection = listener.accept()[0]
    connection.settimeout(START_SECONDS)
    if connection.recv(len(password)) != password.encode():
        connection.close()
        raise Hangup
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    open_sockets.add(connection)
    return connection


class ForkServer:
    def __init__(self) -> None:
        self.identity = identity()
        self.socket, theirs = socket_pair()
        self.spare: ForkedProcess | None = None
        try:
            with theirs:
                self.popen = start_python("fork_server", theirs, subprocess.PIPE)
        except BaseException:
            self.socket.close()
            raise
        assert self.popen.stderr is not None
        with self.popen.stderr:
            # It closes this once it is ready.
            complaint = self.popen.stderr.read().decode(errors="replace").strip()
        if not wait_for_any([self.socket], START_SECONDS) or not self.socket.recv(1):
            self.stop()
            raise Error(f"A sandbox's process cannot start with {sys.executable}: {complaint[-2000:]}")

    def stop(self) -> None:
        if self.spare:
            self.spare.close()
        self.socket.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.popen.wait(END_SECONDS)


def identity() -> tuple[int, int, int]:
    return os.getpid(), os.geteuid(), os.getegid()


class Launcher:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.server: ForkServer | None = None
        # Those that a fork or a change of user has left behind. They may still have children.
        self.earlier_servers: list[ForkServer] = []

    def take(self) -> ForkedProcess | SpawnedProcess:
        if not CAN_FORK:
            return SpawnedProcess()
        with self.lock:
            if self.server and (self.server.identity != identity() or wait_for_any([self.server.socket], 0)):
                self.earlier_servers.append(self.server)
                self.server = None
            server = self.server = self.server or ForkServer()
            process, server.spare = server.spare or ForkedProcess(server.socket), None
            return process

    def fork_ahead(self) -> None:
        with self.lock, contextlib.suppress(Hangup, OSError):
            if self.server:
                self.server.spare = self.server.spare or ForkedProcess(self.server.socket)

    def stop(self) -> None:
        for server in filter(None, (*self.earlier_servers, self.server)):
            server.stop()

    def reset_lock(self) -> None:
        self.lock = threading.RLock()


LAUNCHER = Launcher()
atexit.register(LAUNCHER.stop)
if CAN_FORK:
    os.register_at_fork(after_in_child=LAUNCHER.reset_lock)
