"""Dates against datetime and zoneinfo, in zones with daylight saving of every sort."""

import random
import time
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo, available_timezones

import pytest

import jsengine
from tests.systems import posix_only

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
MILLISECOND = timedelta(milliseconds=1)
SCRIPT = """
var fields = (times, zone) => times.map(time => new Date(time)).map(date =>
  ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Day"].map(field => date["get" + zone + field]()));
var fromFields = rows => rows.map(row => new Date(...row).getTime());
var toISO = times => times.map(time => new Date(time).toISOString());
"""


def fields(moment: datetime) -> list[int]:
    return [moment.year, moment.month - 1, *moment.timetuple()[2:6], moment.isoweekday() % 7]


@pytest.fixture(params=["America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Apia"])
def zone(request: pytest.FixtureRequest) -> Iterator[ZoneInfo]:
    if request.param not in available_timezones():
        pytest.skip("needs the system's time zone database (tzdata)")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", request.param)
        yield ZoneInfo(request.param)
    time.tzset()


@pytest.fixture
def js() -> Iterator[jsengine.Context]:
    with jsengine.Context() as context:
        context.eval(SCRIPT)
        yield context


def test_utc_fields_over_ten_thousand_years(js: jsengine.Context) -> None:
    generator = random.Random(1)
    times = [generator.randint(-62_000_000_000_000, 253_000_000_000_000) for _ in range(3000)]
    moments = [EPOCH + each * MILLISECOND for each in times]
    assert js.call("fields", times, "UTC") == [fields(moment) for moment in moments]
    assert js.call("toISO", times) == [moment.isoformat("T", "milliseconds")[:-6] + "Z" for moment in moments]


@posix_only
def test_local_time_in_every_hour_of_a_year(js: jsengine.Context, zone: ZoneInfo) -> None:
    hours = [datetime(2011, 1, 2, 0, 15) + timedelta(hours=hour) for hour in range(366 * 24)]
    # Like JavaScript, Python reads a skipped or repeated hour with the offset from before the change.
    times = [(hour.replace(tzinfo=zone) - EPOCH) // MILLISECOND for hour in hours]
    assert js.call("fromFields", [fields(hour)[:6] for hour in hours]) == times
    assert js.call("fields", times, "") == [fields((EPOCH + each * MILLISECOND).astimezone(zone)) for each in times]
