"""What it costs to cross between Python and JavaScript.

Each function prepares an engine, and returns an action and the number of crossings that one run of it makes.
"""

from collections.abc import Callable
from itertools import count

from benchmarks.engines import Engine

Prepared = tuple[Callable[[], object], int]
CALLBACKS = 1000
RECORDS = 10_000


def new_context(make: Callable[[], Engine]) -> Prepared:
    def action() -> None:
        engine = make()
        engine.evaluate("1 + 1")
        engine.close()

    return action, 1


def eval_new_text(make: Callable[[], Engine]) -> Prepared:
    engine, numbers = make(), count()
    return lambda: engine.evaluate(f"{next(numbers)} + 1"), 1


def python_calls_js(make: Callable[[], Engine]) -> Prepared:
    engine = make()
    engine.evaluate("function add(a, b) { return a + b }")
    add = engine.function("add")
    # The default argument keeps the engine alive.
    return lambda engine=engine: add(1, 2), 1


def js_calls_python(make: Callable[[], Engine]) -> Prepared:
    engine = make()
    engine.expose("increment", lambda number: number + 1)
    engine.evaluate("function repeat(n) { let i = 0; while (i < n) i = increment(i); return i }")
    return lambda: engine.function("repeat")(CALLBACKS), CALLBACKS


def records_in_and_out(make: Callable[[], Engine]) -> Prepared:
    engine = make()
    engine.evaluate("function identity(value) { return value }")
    records = [
        {"id": index, "name": f"item {index}", "price": index / 4, "active": index % 2 == 0, "note": None}
        for index in range(RECORDS)
    ]
    return lambda: engine.call_with_data("identity", records), 1


CROSSINGS = {
    function.__name__.replace("_", "-"): function
    for function in (new_context, eval_new_text, python_calls_js, js_calls_python, records_in_and_out)
}
