"""The tables and columns of pandas, Polars and Arrow."""

import random
import subprocess
import sys
from datetime import datetime, timedelta, timezone
from decimal import Decimal

import numpy
import pandas
import pyarrow
import pytest

from jsengine import Context, JSError, to_python

polars = pytest.importorskip("polars")

LIBRARIES = {
    "pandas": lambda columns: pandas.DataFrame(
        {name: pandas.array(cells) if None in cells else cells for name, cells in columns.items()}
    ),
    "polars": polars.DataFrame,
    "arrow": pyarrow.table,
    "arrow batch": pyarrow.record_batch,
    "pandas on arrow": lambda columns: pyarrow.table(columns).to_pandas(types_mapper=pandas.ArrowDtype),
}
START = datetime(1960, 1, 1, tzinfo=timezone.utc)


def crossed(js, value):
    return to_python(js.eval("value => value")(value))


def random_columns(generator, count):
    makers = {
        "small": lambda: generator.randrange(100),
        "large": lambda: generator.randrange(-(2**62), 2**62),
        "float": generator.random,
        "flag": lambda: generator.random() < 0.5,
        "text": lambda: "".join(generator.choices("aé€🚀", k=generator.randrange(4))),
        "when": lambda: START + timedelta(milliseconds=generator.randrange(2**41)),
    }
    columns = {}
    for name in generator.sample(sorted(makers), generator.randint(1, len(makers))):
        gaps = generator.choice([0, 0.3])
        columns[name] = [None if row and generator.random() < gaps else makers[name]() for row in range(count)]
    return columns


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("converters", [None, {complex: str}])
def test_random_tables_come_back_as_their_rows(library, converters):
    js, generator = Context(converters=converters), random.Random(6)
    for _ in range(15):
        count = generator.randint(1, 12)
        columns = random_columns(generator, count)
        table = LIBRARIES[library](columns)
        rows = [{name: cells[row] for name, cells in columns.items()} for row in range(count)]
        assert crossed(js, table) == rows
        assert crossed(js, table[1:]) == rows[1:]
        for name, cells in columns.items():
            assert crossed(js, table[name]) == cells


def test_a_table_in_every_mode(js_in_every_mode):
    frame = pandas.DataFrame({"id": range(300), "name": [f"n{number}" for number in range(300)], "half": 0.5})
    assert crossed(js_in_every_mode, frame) == frame.to_dict("records")


def test_missing_values_of_pandas(js):
    frame = pandas.DataFrame(
        {
            "float": [numpy.nan],
            "mixed": pandas.Series([numpy.nan], dtype=object),
            "category": pandas.Categorical([None], ["a"]),
            "when": [pandas.NaT],
            "span": pandas.to_timedelta([None]),
        }
    )
    assert js.eval("([row]) => Object.values(row).map(String).join()")(frame) == "NaN,null,null,null,null"
    moment = pandas.Timestamp("2024-01-02 03:04:05.678901234", tz="Asia/Tokyo")
    assert crossed(js, [pandas.NA, pandas.NaT, moment]) == [None, None, moment.floor("ms")]


@pytest.mark.parametrize("library", LIBRARIES)
def test_times_without_a_zone_are_local(library):
    table = LIBRARIES[library]({"when": [datetime(2024, 1, 1, 9), datetime(2024, 7, 1, 9), None]})
    hours = Context(timezone="Europe/Berlin").eval("rows => rows.map(row => row.when?.getUTCHours()).join()")
    assert hours(table) == "8,7,"


def test_an_index_with_content_is_kept(js):
    frame = pandas.DataFrame({"city": ["a", "a", "b"], "n": [1, 2, 3]})
    assert crossed(js, frame[frame.n > 2]) == [{"city": "b", "n": 3}]
    assert crossed(js, frame.groupby("city").sum()) == [{"city": "a", "n": 3}, {"city": "b", "n": 3}]
    assert crossed(js, frame.set_index("city", drop=False))[2] == {"city": "b", "n": 3}
    assert crossed(js, frame.describe())[0] == {"index": "count", "n": 3}
    assert crossed(js, frame.set_index(["city", "n"]))[0] == {"city": "a", "n": 1}
    assert crossed(js, frame.columns) == ["city", "n"]


def test_odd_columns(js):
    assert crossed(js, pandas.DataFrame([[1, 2]])) == [{"0": 1, "1": 2}]
    assert crossed(js, pandas.DataFrame({"n": numpy.array([2**64 - 1], "u8")})) == [{"n": 2**64 - 1}]
    assert crossed(js, pandas.DataFrame({f"c{n}": [n] for n in range(100)})) == [{f"c{n}": n for n in range(100)}]
    assert crossed(js, polars.DataFrame({"s": [{"a": [1]}]})) == [{"s": {"a": [1]}}]
    assert crossed(js, pandas.DataFrame()) == crossed(js, polars.DataFrame()) == []
    assert crossed(js, [pyarrow.scalar(1)]) == [1]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (pandas.DataFrame({"a": [1, 2], "b": [None, 1j]}), r'argument 1, \[\d\]\["b"\]: complex'),
        (polars.DataFrame({"p": [Decimal("1"), Decimal("0.12345678901234567891")]}), r'\[1\]\["p"\]: Decimal'),
        (pandas.DataFrame([[1, 2]], columns=["a", "a"]), "two keys"),
        (pandas.DataFrame({("a", "b"): [1]}), "several levels"),
        (polars.LazyFrame({"a": [1]}), r"collect\(\)"),
    ],
)
def test_what_cannot_cross_is_located(js, table, message):
    with pytest.raises(TypeError, match=message):
        crossed(js, table)


def test_converters_see_the_cells():
    js = Context(converters={datetime: lambda moment: moment.year, Decimal: str})
    for make in LIBRARIES.values():
        assert crossed(js, make({"when": [START], "price": [Decimal("1.50")]})) == [{"when": 1960, "price": "1.50"}]


def test_a_table_in_an_attribute_refuses_writes(js):
    class Report:
        rows = pandas.DataFrame({"n": [1], "when": [START]})

    js.expose(Report(), "report")
    assert js.eval("JSON.stringify(report.rows)") == '[{"n":1,"when":"1960-01-01T00:00:00.000Z"}]'
    for write in ("report.rows[0].n = 2", "report.rows.pop()"):
        with pytest.raises(JSError, match="would be lost"):
            js.eval(write)


def test_the_engine_imports_none_of_the_libraries():
    program = """if True:
        import sys, dataclasses, jsengine
        js = jsengine.Context()
        js["x"] = js.expose(dataclasses.make_dataclass("Row", [("n", "list[int]")]))([range(2)])
        js.eval("x.n.push(1)")
        print({"numpy", "pandas", "polars", "pyarrow", "pydantic", "attr", "sqlalchemy", "django"} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
