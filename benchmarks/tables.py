"""What it costs to hand a script a table of 100,000 rows, as it is and as JSON text."""

import time
from collections.abc import Callable
from typing import Any

from benchmarks.engines import Engine, JSEngine, Unsupported

ROWS = 100_000
RUNS = 7


def pandas_frame(with_times: bool = False) -> Any:
    import pandas

    numbers = pandas.RangeIndex(ROWS).to_series()
    columns = {"id": numbers, "name": "item " + numbers.astype(str), "price": numbers / 4, "active": numbers % 2 == 0}
    if with_times:
        columns["sold"] = pandas.to_datetime(numbers, unit="m")
    return pandas.DataFrame(columns).reset_index(drop=True)


def converted(package: str, function: str) -> Any:
    return getattr(__import__(package), function)(pandas_frame())


# How to make each table, and how to spell it as JSON if that is to be timed.
TABLES: dict[str, tuple[Callable[[], Any], Callable[[Any], str] | None]] = {
    "pandas": (pandas_frame, None),
    "pandas-by-json": (pandas_frame, lambda frame: frame.to_json(orient="records")),
    "pandas-times": (lambda: pandas_frame(True), None),
    "pandas-times-by-json": (
        lambda: pandas_frame(True),
        lambda frame: frame.to_json(orient="records", date_format="iso"),
    ),
    "polars": (lambda: converted("polars", "from_pandas"), None),
    "polars-by-json": (lambda: converted("polars", "from_pandas"), lambda frame: frame.write_json()),
    "arrow": (lambda: converted("pyarrow", "table"), None),
}


def table_time(name: str, make: Callable[[], Engine]) -> float:
    """The best of a few runs, in milliseconds of processor time."""
    engine, (make_table, spell) = make(), TABLES[name]
    if spell is None and not isinstance(engine, JSEngine):
        raise Unsupported
    engine.evaluate("function last(rows) { return (typeof rows === 'string' ? JSON.parse(rows) : rows).at(-1).id }")
    table, last, times = make_table(), engine.function("last"), []
    for _ in range(RUNS):
        started = time.process_time()
        if last(spell(table) if spell else table) != ROWS - 1:
            raise SystemExit("wrong output")
        times.append(time.process_time() - started)
    return min(times) * 1e3
