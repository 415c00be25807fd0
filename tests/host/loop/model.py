"""Random calls that run at once in one context. Each must end as it would alone, and leave the same trace.

Nothing here depends on the machine's speed: a call either has time enough, or would never end by itself.
`python -m tests.host.loop.model [SECONDS [FIRST_SEED]]` goes on through the seeds.
"""

import asyncio
import contextvars
import gc
import itertools
import random
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from jsengine import Context, Isolate, JSError, TimeLimitError

AMPLE_SECONDS = 120
PROGRAM = """
const { AsyncLocalStorage } = require("node:async_hooks");
const storage = new AsyncLocalStorage();
const nap = (ms) => new Promise((done) => setTimeout(done, ms));
const spin = (ms) => { for (const end = Date.now() + ms; Date.now() < end;) JSON.stringify([{ end }]); };
const double = async (n) => { await nap(1); return 2 * n; };
// Whoever comes next opens it for all who wait, so that one call's jobs are caused by another.
let gate = Promise.withResolvers();
const openGate = () => { gate.resolve(); gate = Promise.withResolvers(); };

const STEPS = {
  nap,
  spin,
  job: () => null,
  tick: () => new Promise((done) => process.nextTick(done)),
  immediate: () => new Promise((done) => setImmediate(done)),
  interval: (n) => new Promise((done) => { const t = setInterval(() => n-- || done(clearInterval(t)), 1); }),
  cleared: (ms) => clearTimeout(setTimeout(() => { throw new Error("cleared"); }, ms)),
  coroutine: (ms) => rest(ms),
  several: (n) => Promise.all([rest(n), nap(n), rest(0)]),
  failure: () => fail().then(() => { throw new Error("no failure"); }, () => {}),
  reentry: async (n) => { if ((await relay(n)) !== 2 * n) throw new Error("wrong relay"); },
  callback: (ms) => invoke(() => spin(ms)),
  gate: (ms) => { openGate(); setTimeout(openGate, ms); return gate.promise; },
};
const FOREVER = {
  computing() { for (;;); },
  matching: () => /(a+)+b/.test("a".repeat(60)),
  async jobs() { for (;;) await null; },
  async timers() { for (;;) await nap(1); },
  async coroutines() { for (;;) await rest(0); },
  calling() { for (;;) invoke(() => {}); },
  sleeping: () => nap(1e9),
  resting: () => rest(1e9),
};

async function follow(id, part, steps) {
  for (const [index, [kind, amount]] of steps.entries()) {
    await STEPS[kind](amount);
    note(id, part, index, storage.getStore());
  }
}

const perform = (id, steps, afterwards, fate, forever) => storage.run(id, async () => {
  await follow(id, "steps", steps);
  if (fate === "throws") throw new RangeError(`call ${id}`);
  if (fate === "returns") return follow(id, "afterwards", afterwards), id;
  if (fate === "is cancelled") cancel(id);
  await FOREVER[forever]();
  note(id, "beyond", 0, id);
});
"""
STEPS = "nap spin job tick immediate interval cleared coroutine several failure reentry callback gate"
FOREVER = "computing matching jobs timers coroutines calling sleeping resting"

user: contextvars.ContextVar[int] = contextvars.ContextVar("user")


@dataclass
class Plan:
    id: int
    js: Context
    delay: float
    steps: list[tuple[str, int]]
    afterwards: list[tuple[str, int]]
    fate: str
    forever: str
    time_limit: float | None
    trace: list[tuple[object, ...]] = field(default_factory=list)
    outcome: object = None
    cancel: Callable[[], object] = list

    @property
    def arguments(self) -> tuple[object, ...]:
        return "perform", self.id, self.steps, self.afterwards, self.fate, self.forever

    def expected_trace(self) -> list[tuple[object, ...]]:
        parts = {"steps": self.steps, "afterwards": self.afterwards if self.fate == "returns" else []}
        return [(part, index, self.id, self.id) for part, steps in parts.items() for index in range(len(steps))]

    def check(self) -> None:
        expected = self.expected_trace()
        if self.fate in ("runs out of time", "is cancelled at random"):
            expected = expected[: len(self.trace)]
        assert self.trace == expected, self
        if self.fate == "returns":
            assert self.outcome == self.id, self
        elif self.fate == "throws":
            assert isinstance(self.outcome, JSError) and self.outcome.message == f"call {self.id}", self
        else:
            stop = TimeLimitError if self.fate == "runs out of time" else asyncio.CancelledError
            assert isinstance(self.outcome, stop), self


class World:
    """Two contexts of one isolate, and the calls to make in them."""

    def __init__(self, seed: int, can_cancel: bool) -> None:
        self.random = random.Random(seed)
        self.console: list[str] = []
        self.threads: set[int] = set()
        self.resting = 0
        self.isolate = Isolate()
        self.contexts = [self.new_context() for _ in range(self.random.choice([1, 1, 2]))]
        fates = ["returns"] * 5 + ["throws", "runs out of time"]
        fates += ["is cancelled", "is cancelled at random"] if can_cancel else []
        self.plans = [self.new_plan(id, self.random.choice(fates)) for id in range(self.random.randrange(2, 13))]

    def new_steps(self) -> list[tuple[str, int]]:
        return [(self.random.choice(STEPS.split()), self.random.randrange(4)) for _ in range(self.random.randrange(6))]

    def new_plan(self, id: int, fate: str) -> Plan:
        choose = self.random.choice
        limit = self.random.uniform(0.001, 0.03) if fate == "runs out of time" else choose([None, AMPLE_SECONDS])
        delay, steps, afterwards = choose([0, 0, 0.002, 0.01]), self.new_steps(), self.new_steps()
        return Plan(id, choose(self.contexts), delay, steps, afterwards, fate, choose(FOREVER.split()), limit)

    def new_context(self) -> Context:
        js = Context(isolate=self.isolate, node=True, console=lambda level, text: self.console.append(text))

        @js.expose
        def note(id: int, part: str, index: int, store: int) -> None:
            self.threads.add(threading.get_ident())
            self.plans[id].trace.append((part, index, store, user.get(None)))

        @js.expose
        async def rest(milliseconds: float) -> None:
            self.resting += 1
            try:
                await asyncio.sleep(milliseconds / 1000)
            finally:
                self.resting -= 1

        @js.expose
        async def fail() -> None:
            raise LookupError

        @js.expose
        async def relay(number: int) -> object:
            return await js.call_async("double", number)

        js["invoke"] = lambda function: function()
        js["cancel"] = lambda id: self.plans[id].cancel()
        js.eval(PROGRAM)
        return js

    def is_done(self) -> bool:
        returning = [plan for plan in self.plans if plan.fate == "returns"]
        return self.resting == 0 and all(len(plan.trace) >= len(plan.expected_trace()) for plan in returning)

    def check(self) -> None:
        for js in self.contexts:
            js.run_until_idle()
        for plan in self.plans:
            plan.check()
        assert self.console == []
        self.isolate.close()

    async def make_call_async(self, plan: Plan) -> None:
        await asyncio.sleep(plan.delay)
        user.set(plan.id)
        call = asyncio.ensure_future(plan.js.call_async(*plan.arguments, time_limit=plan.time_limit))
        plan.cancel = call.cancel
        if plan.fate == "is cancelled at random":
            asyncio.get_running_loop().call_later(plan.id / 1000, call.cancel)
        [plan.outcome] = await asyncio.gather(call, return_exceptions=True)

    async def until(self, condition: Callable[[], bool]) -> None:
        patience = time.monotonic() + AMPLE_SECONDS
        while not condition():
            assert time.monotonic() < patience, self.plans
            await asyncio.sleep(0.002)

    async def make_calls_async(self) -> None:
        await asyncio.wait_for(asyncio.gather(*map(self.make_call_async, self.plans)), AMPLE_SECONDS)
        # What calls have left goes on though nobody waits for it.
        await self.until(self.is_done)
        assert self.threads <= {threading.get_ident()}

    def make_call(self, plan: Plan, sleep: Callable[[float], object] = time.sleep) -> None:
        sleep(plan.delay)
        user.set(plan.id)
        try:
            plan.outcome = plan.js.call(*plan.arguments, time_limit=plan.time_limit)
        except Exception as error:
            plan.outcome = error


def with_asyncio(seed: int) -> None:
    world = World(seed, can_cancel=True)
    asyncio.run(world.make_calls_async())
    world.check()


def with_uvloop(seed: int) -> None:
    import uvloop

    world = World(seed, can_cancel=True)
    uvloop.run(world.make_calls_async())
    world.check()


def with_threads(seed: int) -> None:
    world = World(seed, can_cancel=False)
    with ThreadPoolExecutor(len(world.plans)) as pool:
        list(pool.map(world.make_call, world.plans))
    world.check()


def with_a_loop_for_each_thread(seed: int) -> None:
    """Half of the threads have one, which lasts until all work is done."""
    world = World(seed, can_cancel=False)

    async def call_and_stay(plan: Plan) -> None:
        await world.make_call_async(plan)
        await world.until(lambda: plan.fate != "returns" or len(plan.trace) == len(plan.expected_trace()))

    def run(plan: Plan) -> None:
        # A thread's loop would take over what an earlier call of that thread has left.
        each_has_a_thread.wait()
        asyncio.run(call_and_stay(plan)) if plan.id % 2 else world.make_call(plan)

    each_has_a_thread = threading.Barrier(len(world.plans))
    with ThreadPoolExecutor(len(world.plans)) as pool:
        list(pool.map(run, world.plans))
    world.check()


def with_gevent(seed: int) -> None:
    import gevent

    def run() -> None:
        try:
            world = World(seed, can_cancel=False)
            gevent.joinall([gevent.spawn(world.make_call, plan, gevent.sleep) for plan in world.plans])
            world.check()
        finally:
            gevent.get_hub().destroy(destroy_loop=True)

    # A hub stays with its thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(run).result()


DRIVERS = {
    "asyncio": with_asyncio,
    "uvloop": with_uvloop,
    "threads": with_threads,
    "mixed": with_a_loop_for_each_thread,
    "gevent": with_gevent,
}


def search(seconds: float = 60, first_seed: float = 0) -> None:
    end = time.monotonic() + seconds
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(int(first_seed))):
        for name, driver in DRIVERS.items():
            print(f"seed {seed} with {name:8}", end="\r", flush=True)
            driver(seed)
        gc.collect()
    print()


if __name__ == "__main__":
    search(*map(float, sys.argv[1:]))
