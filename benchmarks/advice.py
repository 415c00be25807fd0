"""The benchmarks behind docs/fast-javascript.md: `python -m benchmarks.advice`.

The variants of a topic do the same work, written in different ways. Each has a context of its own, and they take turns,
so that a busy machine slows them alike. A figure is the least CPU time of one call of `work`, over the first variant's.
"""

import time
from collections.abc import Callable, Sequence

import jsengine
from jsengine import inspector
from jsengine.inspector.functions import functions_of

WARM_UP_CALLS = 10
ROUNDS = 40
FILENAME = "variant.js"

SUM_OF_X = """
function work() {
  let sum = 0;
  for (let round = 0; round < 200; round++) for (let i = 0; i < objects.length; i++) sum += objects[i].x;
  return sum;
}"""


def shapes(count: int) -> str:
    return (
        f"const objects = Array.from({{ length: 1024 }}, (_, i) => ({{ x: i & 7, ['k' + i % {count}]: 0 }}));"
        + SUM_OF_X
    )


def construction(constructor: str) -> str:
    return f"""
    class Item {{ constructor(price) {{ this.price = price; {constructor} }} }}
    function make(i) {{
      const item = new Item(i & 7);
      if (i & 1) item.tax = 1;
      if (i & 2) item.discount = 2;
      if (i & 4) item.fee = 3;
      return item;
    }}
    const items = Array.from({{ length: 1024 }}, (_, i) => make(i));
    function work() {{
      let sum = 0;
      for (let round = 0; round < 50; round++) {{
        for (let i = 0; i < items.length; i++) items[i] = make(i);
        for (const item of items) sum += item.price + (item.tax ?? 0) - (item.discount ?? 0) + (item.fee ?? 0);
      }}
      return sum;
    }}"""


def removal(statement: str) -> str:
    return f"""
    const objects = Array.from({{ length: 1024 }}, (_, i) => ({{ note: "", x: i & 7, y: 0 }}));
    for (const object of objects) {statement};
    {SUM_OF_X}"""


def argument_types(stray: str) -> str:
    """Only int32s are timed. The stray value comes before."""
    return f"""
    function score(a, b) {{ return a < b ? a * 3 + b : a - b; }}
    score({stray}, 9); score(9, {stray});
    function work() {{
      let sum = 0;
      for (let i = 0; i < 200000; i++) sum = (sum + score(i & 15, 8)) | 0;
      return sum;
    }}"""


def enumeration(loop: str) -> str:
    return f"""
    const rows = Array.from({{ length: 256 }}, (_, i) => ({{ a: i, b: 1, c: 2, d: 3, e: 4, f: 5, g: 6, h: 7 }}));
    function work() {{
      let sum = 0;
      for (let round = 0; round < 30; round++) for (const row of rows) {loop};
      return sum;
    }}"""


TOPICS = {
    "Shapes at one site": {f"{count} shape{'s' * (count > 1)}": shapes(count) for count in (1, 2, 4, 8, 64)},
    "Optional properties": {
        "set in the constructor": construction("this.tax = this.discount = this.fee = undefined"),
        "added when needed": construction(""),
    },
    "Removing a property": {
        "assigned undefined": removal("object.note = undefined"),
        "deleted": removal("delete object.note"),
        "a key of its own": removal("{ const id = Symbol(); object[id] = 0; object.z = 0; delete object[id] }"),
    },
    "Argument types": {
        "always int32": argument_types("1"),
        "once a fraction": argument_types("0.5"),
        "once undefined": argument_types("undefined"),
        "once a string": argument_types("'1'"),
    },
    "Visiting properties": {
        "for...in": enumeration("for (const key in row) sum += row[key]"),
        "Object.keys": enumeration("for (const key of Object.keys(row)) sum += row[key]"),
        "Object.values": enumeration("for (const value of Object.values(row)) sum += value"),
        "Object.entries": enumeration("for (const [key, value] of Object.entries(row)) sum += value"),
    },
}


def warmed(source: str, jit: bool) -> Callable[[], object]:
    js = jsengine.Context(jit=jit)
    js.eval(source, filename=FILENAME)
    work = js["work"]
    for _ in range(WARM_UP_CALLS):
        work()
    for _, function in functions_of(js, {FILENAME}):
        inspector.optimize(function)
    return work


def least_cpu_seconds(actions: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    least = [float("inf")] * len(actions)
    for _ in range(rounds):
        for index, action in enumerate(actions):
            started = time.thread_time()
            action()
            least[index] = min(least[index], time.thread_time() - started)
    return least


def main() -> None:
    for topic, variants in TOPICS.items():
        print(f"{topic:<28}{'optimized':>12}{'interpreted':>14}")
        columns = []
        for jit in (True, False):
            works = [warmed(source, jit) for source in variants.values()]
            if len({work() for work in works}) != 1:
                raise SystemExit(f"{topic}: the variants give different results")
            seconds = least_cpu_seconds(works, ROUNDS)
            columns.append([each / seconds[0] for each in seconds])
        for name, optimized, interpreted in zip(variants, *columns, strict=True):
            print(f"  {name:<26}{optimized:>11.1f}x{interpreted:>13.1f}x")


if __name__ == "__main__":
    main()
