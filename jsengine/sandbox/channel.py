"""Whole messages over a socket, without ever waiting longer than was asked."""

from __future__ import annotations

import os
import select
import socket
from time import perf_counter
from weakref import WeakSet

from jsengine.sandbox.wire import Damage, size_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

FIRST_READ = 1 << 16
LATER_READS = 1 << 20
# Waking a processor that has gone to sleep takes longer than most calls do.
SPIN_SECONDS = 0.0001
MOST_SPINS_SKIPPED = 255
HAS_POLL = hasattr(select, "poll")

# A forked process closes these, or else a child would outlive its real parent.
open_sockets: WeakSet[socket.socket] = WeakSet()


class Hangup(Exception):
    """The other end is closed."""


class Stall(Exception):
    """The other end does not read."""


def socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair()
    for each in pair:
        # Whatever default the program has set.
        each.settimeout(None)
        open_sockets.add(each)
    return pair


def wait_for_any(sockets: Sequence[socket.socket], seconds: float | None, to_write: bool = False) -> bool:
    if not HAS_POLL:
        return any(select.select(() if to_write else sockets, sockets if to_write else (), (), seconds))
    poller = select.poll()
    for each in sockets:
        poller.register(each, select.POLLOUT if to_write else select.POLLIN)
    return bool(poller.poll(None if seconds is None else seconds * 1e3))


class Channel:
    """No message may be longer than `largest`. Memory is taken as bytes arrive, never on the word of a length."""

    def __init__(self, connection: socket.socket, largest: int) -> None:
        connection.setblocking(False)
        self.socket = connection
        self.largest = largest
        self.received = bytearray()
        self.spins_to_skip = self.penalty = 0
        self.poller = select.poll() if HAS_POLL else None
        if self.poller:
            self.poller.register(connection, select.POLLIN)

    def send(self, message: bytes, patience: float | None = None) -> None:
        """`patience` is the seconds that all of it may take."""
        try:
            try:
                sent = self.socket.send(message)
            except BlockingIOError:
                sent = 0
            if sent < len(message):
                self._send_rest(memoryview(message)[sent:], patience)
        except OSError:
            raise Hangup from None

    def _send_rest(self, rest: memoryview, patience: float | None) -> None:
        started = perf_counter()
        while rest:
            left = None if patience is None else max(0, started + patience - perf_counter())
            if not wait_for_any([self.socket], left, to_write=True):
                raise Stall
            rest = rest[self.socket.send(rest) :]

    def spin(self) -> bool:
        """Whether anything arrives within a moment."""
        if self.spins_to_skip:
            self.spins_to_skip -= 1
            return False
        until = perf_counter() + SPIN_SECONDS
        while not self.wait(0):
            if perf_counter() > until:
                # The other end may be waiting for this very processor.
                self.spins_to_skip, self.penalty = self.penalty, min(2 * self.penalty + 1, MOST_SPINS_SKIPPED)
                return False
        self.penalty = 0
        return True

    def wait(self, seconds: float | None) -> bool:
        if self.poller is None:
            return wait_for_any([self.socket], seconds)
        return bool(self.poller.poll(seconds and seconds * 1e3))

    def read(self, size: int) -> bytes:
        return self.socket.recv(size)

    def take(self) -> bytes | bytearray | None:
        """The next message, if one more read at most completes it. It does not wait."""
        received = self.received
        if not received or size_of(received) > len(received):
            try:
                data = self.read(LATER_READS if received else FIRST_READ)
            except BlockingIOError:
                return None
            except OSError:
                raise Hangup from None
            if not data:
                raise Hangup
            if not received and size_of(data) == len(data):
                return data
            received += data
        size = size_of(received)
        if size > self.largest:
            raise Damage("it is too large")
        if size > len(received):
            return None
        self.received = received[size:]
        del received[size:]
        return received

    def receive(self, spins: bool = True) -> bytes | bytearray:
        """Waits for as long as it takes, and so is for the child alone."""
        message = self.take() if self.received else None
        while message is None:
            if not (spins and self.spin()):
                self.wait(None)
            message = self.take()
        return message


def close_after_fork() -> None:
    for each in list(open_sockets):
        each.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=close_after_fork)
