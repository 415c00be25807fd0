"""`$262.agent`: each agent is a thread with an isolate of its own."""

import queue
import threading
import time
from collections import deque

import jsengine
from jsengine.api.testing.conformance import SharedBlock, install_hooks

MAIN_AGENT = """
(host) => {
  $262.agent = {
    start(source) { host.start(source); },
    broadcast(buffer, id) { host.broadcast(buffer, id); },
    getReport: () => host.get_report(),
    sleep(milliseconds) { host.sleep(milliseconds); },
    monotonicNow: () => host.now(),
  };
}
"""
STARTED_AGENT = """
(host) => {
  let receiver;
  $262.agent = {
    receiveBroadcast(callback) { receiver = callback; },
    report(value) { host.report(String(value)); },
    leaving() {},
    sleep(milliseconds) { host.sleep(milliseconds); },
    monotonicNow: () => host.now(),
  };
  return (buffer, id) => { receiver(buffer, id); };
}
"""


class Agents:
    """The agents of one test."""

    def __init__(self, main: jsengine.Context, jit: bool, time_limit: float) -> None:
        self.main = main
        self.jit = jit
        self.time_limit = time_limit
        self.reports: deque[str] = deque()
        self.running: list[tuple[threading.Thread, jsengine.Context, queue.Queue]] = []
        host = {"start": self.start, "broadcast": self.broadcast, "get_report": self.get_report}
        main.eval(MAIN_AGENT)({**host, **self.clock()})

    @staticmethod
    def clock() -> dict[str, object]:
        return {"sleep": lambda milliseconds: time.sleep(milliseconds / 1000), "now": lambda: time.monotonic() * 1000}

    def get_report(self) -> str | None:
        return self.reports.popleft() if self.reports else None

    def start(self, source: str) -> None:
        context = jsengine.Context(jit=self.jit, time_limit=self.time_limit)
        inbox: queue.Queue = queue.Queue()
        thread = threading.Thread(target=self.run, args=(context, source, inbox), daemon=True)
        self.running.append((thread, context, inbox))
        thread.start()

    def run(self, context: jsengine.Context, source: str, inbox: queue.Queue) -> None:
        try:
            install_hooks(context)
            receive = context.eval(STARTED_AGENT)({"report": self.reports.append, **self.clock()})
            context.eval(source)
            if message := inbox.get():
                block, identifier, received = message
                buffer = block.open(context)
                received.set()
                receive(buffer, identifier)
                context.run_until_idle()
        except jsengine.Error as error:
            self.reports.append(f"agent failed: {error}")

    def broadcast(self, buffer: jsengine.JSObject, identifier: int | None = None) -> None:
        for _, _, inbox in self.running:
            received = threading.Event()
            inbox.put((SharedBlock(self.main, buffer), identifier, received))
            received.wait(self.time_limit)

    def stop(self) -> None:
        for thread, context, inbox in self.running:
            inbox.put(None)
            while thread.is_alive():
                context.terminate()
                thread.join(0.01)
            context.close()
