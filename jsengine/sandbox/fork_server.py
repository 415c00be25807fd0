"""The process that forks the children, and kills each when its lifeline closes or it outgrows its ceiling.

It runs no script but its own, and holds nothing of the parent's, so a child starts with nothing to find. It ends, with
all its children, when the parent does.
"""

from __future__ import annotations

import contextlib
import gc
import os
import resource
import selectors
import signal
import socket
import sys
from time import monotonic

from jsengine.sandbox import child
from jsengine.sandbox.confinement import Confinement
from jsengine.sandbox.protocol import NUMBER, TOO_MUCH_MEMORY

SECONDS_BETWEEN_WEIGHINGS = 0.1


class Ward:
    def __init__(self, pid: int, lifeline: socket.socket) -> None:
        self.pid = pid
        self.lifeline = lifeline
        self.ceiling: int | None = None
        self.is_heard = True
        self.is_overweight = False

    def private_bytes(self) -> int:
        try:
            with open(f"/proc/{self.pid}/statm", "rb") as file:
                _, resident, shared, *_ = map(int, file.read().split())
        except OSError:
            return 0
        return (resident - shared) * resource.getpagesize()


def tell(lifeline: socket.socket, number: int) -> None:
    with contextlib.suppress(OSError):
        lifeline.send(NUMBER.pack(number))


class Server:
    def __init__(self, parent: socket.socket, confinement: Confinement) -> None:
        self.parent = parent
        self.confinement = confinement
        self.wards: dict[int, Ward] = {}
        self.selector = selectors.PollSelector()
        self.signals, self.signals_inlet = socket.socketpair()
        self.signals_inlet.setblocking(False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self.signals_inlet.fileno(), warn_on_full_buffer=False)
        self.selector.register(parent, selectors.EVENT_READ)
        self.selector.register(self.signals, selectors.EVENT_READ)

    def serve(self) -> None:
        next_weighing = 0.0
        while True:
            weighs = sys.platform == "linux" and any(ward.ceiling for ward in self.wards.values())
            for key, _ in self.selector.select(SECONDS_BETWEEN_WEIGHINGS if weighs else None):
                if key.fileobj is self.signals:
                    self.reap()
                elif key.data is not None:
                    self.hear(key.data)
                elif not self.fork():
                    return
            if weighs and monotonic() > next_weighing:
                next_weighing = monotonic() + SECONDS_BETWEEN_WEIGHINGS / 2
                self.weigh()

    def fork(self) -> bool:
        """False once the parent has gone."""
        request, descriptors, *_ = socket.recv_fds(self.parent, 1, 3)
        sockets = [socket.socket(fileno=each) for each in descriptors]
        if len(sockets) == 3:
            lifeline, control, line = sockets
            try:
                server, pid = os.getpid(), os.fork()
            except OSError as error:
                tell(lifeline, -(error.errno or 0))
            else:
                if pid == 0:
                    self.become_child(server, control, line, max(descriptors))
                ward = self.wards[pid] = Ward(pid, sockets.pop(0))
                self.selector.register(lifeline, selectors.EVENT_READ, ward)
                tell(lifeline, pid)
        for each in sockets:
            each.close()
        return bool(request)

    def become_child(self, server: int, control: socket.socket, line: socket.socket, newest: int) -> None:
        try:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            # The objects of the closed descriptors are never freed, since this never returns.
            kept = sorted({0, 1, 2, control.fileno(), line.fileno()})
            last = max(newest, self.signals_inlet.fileno(), *(ward.lifeline.fileno() for ward in self.wards.values()))
            for first, end in zip(kept, [*kept[1:], last + 1], strict=True):
                if first + 1 < end:
                    os.closerange(first + 1, end)
            self.confinement.enter(server)
            child.serve(control, line, self.confinement)
        finally:
            os._exit(1)

    def hear(self, ward: Ward) -> None:
        if not ward.is_heard:
            return
        try:
            data = ward.lifeline.recv(NUMBER.size)
        except OSError:
            data = b""
        if len(data) == NUMBER.size:
            ward.ceiling = NUMBER.unpack(data)[0]
        else:
            self.stop_hearing(ward)
            os.kill(ward.pid, signal.SIGKILL)

    def stop_hearing(self, ward: Ward) -> None:
        if ward.is_heard:
            ward.is_heard = False
            self.selector.unregister(ward.lifeline)

    def weigh(self) -> None:
        for ward in self.wards.values():
            if ward.ceiling and ward.private_bytes() > ward.ceiling:
                ward.is_overweight = True
                os.kill(ward.pid, signal.SIGKILL)

    def reap(self) -> None:
        self.signals.recv(4096)
        while self.wards:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if pid == 0:
                return
            ward = self.wards.pop(pid)
            self.stop_hearing(ward)
            with ward.lifeline:
                tell(ward.lifeline, TOO_MUCH_MEMORY if ward.is_overweight else os.waitstatus_to_exitcode(status))

    def kill_all(self) -> None:
        for pid in self.wards:
            os.kill(pid, signal.SIGKILL)
        for pid in self.wards:
            os.waitpid(pid, 0)


def main() -> None:
    confinement = Confinement(child.prepare_process())
    child.rehearse()
    # The parent's thread may have had some blocked, and that lasts through exec.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    server = Server(socket.socket(fileno=os.dup(0)), confinement)
    # Collecting what the children share would copy its pages.
    gc.freeze()
    server.parent.send(b"R")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 2)
    os.close(nowhere)
    try:
        server.serve()
    finally:
        server.kill_all()
        os._exit(0)
