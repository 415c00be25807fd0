"""The event loop's timers, and the clock of `performance`."""

from __future__ import annotations

from jsengine.api import primitives

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.host.services import Services

QUEUE = """(start, clear, has, enqueue) => {
  let value, ticks = [];
  const run = () => { try { for (const tick of ticks) tick(); } finally { ticks = []; } };
  return {
    start(id, callback, receiver, delay, repeats, isReferenced) {
      const kept = value;
      start(id, () => { value = kept; Reflect.apply(callback, receiver, []); }, delay, repeats);
    },
    clear,
    setReferenced: (id) => has(id),
    enqueueTick(callback, ...values) { if (ticks.push(() => callback(...values)) === 1) enqueue(run); },
    getAsyncContext: () => value,
    setAsyncContext(next) { value = next; },
    setUncaughtHandler() {},
  };
}"""


def lend(services: Services) -> dict[str, object]:
    loop = services.loop

    def queue() -> object:
        context = primitives.current_context()
        enqueue = services.script(context, "natives").queueMicrotask
        return context.eval(QUEUE)(lent["start"], lent["clear"], lent["has"], enqueue)

    lent: dict[str, object] = {
        **loop.timer_functions(),
        "has": lambda number: number in loop.timers,
        "queue": queue,
        "isNode": lambda: services.options.node,
    }
    return lent
