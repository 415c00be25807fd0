"""Temporal and its surroundings: the context's zone, the clock, ICU and snapshots."""

import pickle
import subprocess
import sys
import time

import pytest

import jsengine


def test_now_is_in_the_zone_of_the_context():
    with jsengine.Context(timezone="Asia/Kathmandu") as js:
        assert js.eval("Temporal.Now.timeZoneId() + Temporal.Now.zonedDateTimeISO().offset") == "Asia/Kathmandu+05:45"
        before = time.time() * 1000 - 1
        assert before <= js.eval("Temporal.Now.instant().epochMilliseconds") <= time.time() * 1000 + 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_only_named_zones_load_icu():
    program = """if True:
        import jsengine
        js = jsengine.Context(timezone="UTC")
        for zone in ["UTC", "+05:30", "Europe/Paris"]:
            js.eval(f"Temporal.Now.zonedDateTimeISO().withTimeZone('{zone}').withCalendar('hebrew').add('P1M').day")
            print("libicu" in open("/proc/self/maps").read())
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "False", "True"]


def test_objects_survive_a_snapshot():
    snapshot = jsengine.Snapshot("""
        var start = Temporal.ZonedDateTime.from("2024-03-30T12:00[Europe/Paris][u-ca=hebrew]");
        var span = Temporal.Duration.from("P1DT1.5S");
    """)
    with jsengine.Context(snapshot=pickle.loads(pickle.dumps(snapshot)), timezone="Asia/Tokyo") as js:
        assert js.eval("start.add(span).toString()") == "2024-03-31T12:00:01.5+02:00[Europe/Paris][u-ca=hebrew]"
        assert js.eval("start.equals(start.withTimeZone('europe/paris'))") is True
        assert js.eval("Temporal.Now.timeZoneId()") == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("Temporal.PlainDate.from('2023-02-29')", "2023-02-29.* is not a valid string for a Temporal.PlainDate"),
        ("Temporal.PlainDate.from({year: 2024, day: 1})", "month or monthCode is required"),
        ("new Temporal.PlainTime(25)", "25 is out of range for the hour"),
        ("Temporal.Now.plainDateISO('Mars/Olympus')", "Unknown time zone.*Mars/Olympus"),
        ("Temporal.Now.plainDateISO().withCalendar('julian')", "Unknown calendar.*julian"),
        ("Temporal.Duration.from('P1M').total('day')", "relativeTo is required for months"),
        ("Temporal.Now.instant().round('fortnight')", "fortnight.* is not a valid value for the option smallestUnit"),
        ("Temporal.Now.instant() < 1", "use compare"),
    ],
)
def test_errors_name_the_cause(js, source, message):
    with pytest.raises(jsengine.JSError, match=message):
        js.eval(source)
