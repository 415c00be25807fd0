"""An asyncio loop on a thread of its own, which is a real one under gevent too."""

from __future__ import annotations

import asyncio

from jsengine.api.turn_taking import unpatched
from jsengine.host.loop.workers import start_thread


class LoopThread:
    """The loop runs until it is stopped, and is then closed."""

    loop: asyncio.AbstractEventLoop

    def __init__(self, name: str) -> None:
        self._is_made, self._is_over = unpatched("allocate_lock")(), unpatched("allocate_lock")()
        self._is_made.acquire()
        self._is_over.acquire()
        self._error: OSError | None = None
        start_thread(self._run, name)
        self._is_made.acquire()
        if self._error is not None:
            raise self._error

    def _run(self) -> None:
        try:
            # Under gevent a loop's sockets belong to the thread that makes them.
            self.loop = asyncio.new_event_loop()
        except OSError as error:
            self._error = error
            return
        finally:
            self._is_made.release()
        self.loop.run_forever()
        self.loop.close()
        self._is_over.release()

    def stop(self) -> None:
        self.loop.call_soon_threadsafe(self.loop.stop)

    def join(self, seconds: float) -> None:
        self._is_over.acquire(timeout=seconds)
