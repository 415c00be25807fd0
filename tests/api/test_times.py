"""`date`, `time` and `timedelta`, and Temporal's objects."""

import random
import zoneinfo
from datetime import date, datetime, time, timedelta, timezone

import pytest

import jsengine


@pytest.mark.parametrize(
    ("value", "description"),
    [
        (date(2024, 2, 29), "PlainDate 2024-02-29"),
        (date.min, "PlainDate 0001-01-01"),
        (time(23, 59, 1, 250), "PlainTime 23:59:01.00025"),
        (timedelta(days=2, seconds=3661, microseconds=1), "Duration P2DT1H1M1.000001S"),
        (timedelta(minutes=-90), "Duration -PT1H30M"),
        (timedelta(0), "Duration PT0S"),
        (timedelta.max, "Duration P999999999DT23H59M59.999999S"),
        (timedelta.min, "Duration -P999999999D"),
    ],
)
def test_python_values_become_temporal_objects_and_come_back(js, value, description):
    assert js.eval("value => `${value.constructor.name} ${value}`")(value) == description
    js.eval("function same(value) { return value }")
    assert js.eval("same")(value) == value
    assert js.call("same", {"in": [value]}) == {"in": [value]}


def test_arithmetic_agrees_with_python(js):
    generator = random.Random(0)
    add = js.eval("(day, clock, span) => day.toPlainDateTime(clock).add(span)")
    for _ in range(300):
        start = datetime(3000, 1, 1) + timedelta(microseconds=generator.randrange(-(2**55), 2**55))
        span = timedelta(microseconds=generator.randrange(-(2**54), 2**54))
        assert add(start.date(), start.time(), span) == start + span


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("PlainDateTime.from('1969-12-31T23:59:59.123456789')", datetime(1969, 12, 31, 23, 59, 59, 123456)),
        ("Instant.from('2024-03-04T05:00+02:00')", datetime(2024, 3, 4, 3, tzinfo=timezone.utc)),
        ("ZonedDateTime.from('2024-03-04T05[-03]')", datetime(2024, 3, 4, 5, tzinfo=timezone(-timedelta(hours=3)))),
        ("PlainDate.from('2024-03-04[u-ca=hebrew]')", date(2024, 3, 4)),
        ("Duration.from('-P1W1DT25H0.0000019S')", -timedelta(days=9, hours=1, microseconds=1)),
    ],
)
def test_temporal_objects_become_python_values(js, source, expected):
    assert repr(js.eval(f"Temporal.{source}")) == repr(expected)
    assert repr(jsengine.to_python(js.eval(f"[Temporal.{source}]"))) == repr([expected])


@pytest.mark.parametrize("text", ["2024-10-27T02:30:00+02:00", "2024-10-27T02:30:00+01:00"])
def test_a_zoned_time_keeps_its_zone_and_its_side_of_a_fold(js, text, monkeypatch):
    source = f"Temporal.ZonedDateTime.from('{text}[Europe/Paris]')"
    if "Europe/Paris" in zoneinfo.available_timezones():
        assert js.eval(source).tzinfo is zoneinfo.ZoneInfo("Europe/Paris")
    assert js.eval(source).isoformat() == text

    def missing(name):
        raise zoneinfo.ZoneInfoNotFoundError(name)

    monkeypatch.setattr(zoneinfo, "ZoneInfo", missing)
    assert (js.eval(source).isoformat(), js.eval(source).tzname()) == (text, "Europe/Paris")


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("Duration", "P1M"),
        ("Duration", "P1000000000D"),
        ("PlainDate", "+010000-01-01"),
        ("Instant", "0000-01-01T00:00:00Z"),
        ("PlainYearMonth", "2024-03"),
        ("PlainMonthDay", "02-29"),
    ],
)
def test_what_python_cannot_hold_is_a_handle_whose_copy_is_its_text(js, kind, text):
    handle = js.eval(f"Temporal.{kind}.from('{text}')")
    assert isinstance(handle, jsengine.JSObject)
    assert str(handle) == jsengine.to_python(handle) == text


def test_a_time_with_a_zone_is_refused(js):
    with pytest.raises(TypeError, match="tzinfo"):
        js["opening"] = time(9, tzinfo=timezone.utc)


def test_host_functions_take_and_give_them(js):
    @js.expose
    def due(start: date, term: timedelta, *, grace: int = 0) -> date:
        return start + term + timedelta(grace)

    source = "due(Temporal.PlainDate.from('2024-02-27'), Temporal.Duration.from('P1W'), {grace: 1}).toString()"
    assert js.eval(source) == "2024-03-06"


def test_tables_have_them(js):
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame({"day": [date(2024, 3, 4), None], "span": pandas.to_timedelta([-1501, None], "ns")})
    expected = '[{"day":"2024-03-04","span":"-PT0.000001501S"},{"day":null,"span":null}]'
    assert js.eval("JSON.stringify")(table) == expected
