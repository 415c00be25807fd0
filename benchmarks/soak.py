"""Whether a server's memory stays flat: `python -m benchmarks.soak --minutes 30`. It needs Linux.

Each kind of request is one way in which an application uses the engine. `--only` helps to find the one that leaks.
"""

import argparse
import asyncio
import contextlib
import itertools
import os
import statistics
import sys
import threading
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import jsengine
from benchmarks.containment import resident_megabytes

READINGS = 30
# Between the middle third of the readings and the last.
ALLOWED_GROWTH = 1.05
REPLY = b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n[1, 2, 3]"
APPLICATION = """
const recent = new Map(), closing = new AbortController();
function remember(key, value) { recent.set(key, value); recent.delete(key - 200); }
function price(order) {
  order.tags.push("seen");
  order.on(() => order.tags);
  return { total: order.lines.reduce((sum, line) => sum + line.cents, 0), tags: [...order.tags] };
}
function render(n) {
  const url = new URL(`https://example.com/${n}?q=${n}`), pattern = new RegExp(`^/${n}$|x{${n % 50}}`);
  const money = new Intl.NumberFormat(["de", "ja", "fr"][n % 3], { maximumFractionDigits: n % 5 }).format(n / 7);
  const day = Temporal.Instant.fromEpochMilliseconds(n * 1e6).toZonedDateTimeISO("Europe/Paris").toLocaleString();
  remember(n, { ["key" + n]: structuredClone({ money, day }), bytes: new TextEncoder().encode(url.href) });
  return pattern.test(url.pathname);
}
async function gather(n) {
  const unneeded = setTimeout(() => n, 1e6);
  const rows = await Promise.all([query(n), query(-n).catch(String), new Promise((done) => setTimeout(done, 1))]);
  clearTimeout(unneeded);
  return rows;
}
const download = async (url) => (await fetch(url, { signal: closing.signal })).json();
function digest(n) {
  const packed = require("zlib").gzipSync(require("util").inspect({ n }).repeat(100));
  return require("crypto").createHash("sha1").update(packed).digest("hex");
}
"""


@dataclass
class Order:
    lines: list[dict[str, int]]
    tags: list[str] = field(default_factory=list)
    _listeners: list[object] = field(default_factory=list)
    _attachment: bytes = field(default_factory=lambda: os.urandom(100) * 200)

    def on(self, listener: object) -> None:
        self._listeners.append(listener)


async def query(number: int) -> dict[str, int]:
    await asyncio.sleep(0)
    if number < 0:
        raise LookupError(number)
    return {"id": number}


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError, asyncio.CancelledError):
        while await reader.readuntil(b"\r\n\r\n"):
            writer.write(REPLY)


class Application:
    """Its coroutines are the kinds of request."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.snapshot = jsengine.Snapshot(APPLICATION, "render(0)", node=True)
        self.js = jsengine.Context(snapshot=self.snapshot, node=True, fetch=[origin], time_limit=60)
        self.js.expose(Order)
        self.js.expose(query)

    async def objects(self, number: int) -> None:
        for _ in range(10):
            self.js.call("price", Order([{"cents": number}] * 5))

    async def classes(self, number: int) -> None:
        class Plugin:
            def run(self, callback: Callable[[], int]) -> int:
                self.callback = callback
                return number

        self.js.expose(Plugin)
        self.js["helper"] = lambda: number
        self.js.eval("{ const plugin = new Plugin(); plugin.run(() => plugin) + helper(); }")

    async def sources(self, number: int) -> None:
        self.js.eval(f"(function f{number}(n) {{ let sum = {number}; while (n--) sum += n % 7; return sum; }})(3000)")

    async def builtins(self, number: int) -> None:
        self.js.call("render", number)
        self.js.call("digest", number)

    async def tasks(self, number: int) -> None:
        await asyncio.gather(*(self.js.call_async("gather", number) for _ in range(3)))

    async def failures(self, number: int) -> None:
        with contextlib.suppress(jsengine.JSError):
            self.js.call("price", None)
        if number % 20 == 0:
            with contextlib.suppress(jsengine.TimeLimitError):
                self.js.eval("setInterval(() => {}, 1); for (;;);", time_limit=0.001)
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self.js.eval_async("new Promise((done) => setTimeout(done, 1e6))"), 0.001)

    async def downloads(self, number: int) -> None:
        if number % 4 == 0:
            await self.js.call_async("download", f"{self.origin}/{number}")

    async def tenants(self, number: int) -> None:
        tenant = jsengine.Context(snapshot=self.snapshot, memory_limit=64 << 20)
        tenant.expose(Order)
        tenant.call("price", Order([]))
        jsengine.Context(isolate=self.js.isolate).eval("setTimeout")


KINDS = [name for name in vars(Application) if not name.startswith("_")]


async def soak(minutes: float, share: float, kinds: list[str]) -> bool:
    server = await asyncio.start_server(answer, "127.0.0.1", 0)
    application = Application(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    requests: list[Callable[[int], Awaitable[None]]] = [getattr(application, kind) for kind in kinds]
    numbers, readings = itertools.count(1), []
    started, first_work = time.monotonic(), time.process_time()
    print("minute    rounds  resident MiB  heap MiB  Python blocks  threads  files")
    for reading in range(1, READINGS + 1):
        while time.monotonic() - started < minutes * 60 * reading / READINGS:
            number = next(numbers)
            for request in requests:
                await request(number)
            await asyncio.sleep((time.process_time() - first_work) / share - (time.monotonic() - started))
        readings.append(resident_megabytes())
        print(
            f"{(time.monotonic() - started) / 60:6.1f}{number:10,}{readings[-1]:14.1f}"
            f"{application.js.heap_stats()['used_bytes'] / 2**20:10.1f}{sys.getallocatedblocks():15,}"
            f"{threading.active_count():9}{len(os.listdir('/proc/self/fd')):7}",
            flush=True,
        )
    application.js.close()
    server.close()
    middle, last = (statistics.mean(readings[third * READINGS // 3 :][: READINGS // 3]) for third in (1, 2))
    print(f"{middle:.1f} MiB in the middle third, and {last:.1f} MiB in the last")
    return last < middle * ALLOWED_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--share", type=float, default=1, help="of a processor that it may use (default: all)")
    parser.add_argument("--only", action="append", choices=KINDS)
    options = parser.parse_args()
    return 0 if asyncio.run(soak(options.minutes, options.share, options.only or KINDS)) else 1


if __name__ == "__main__":
    sys.exit(main())
