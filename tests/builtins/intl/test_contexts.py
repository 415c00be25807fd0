"""Intl and its surroundings: the context's locale and zone, the process, memory and snapshots."""

import os
import pickle
import subprocess
import sys
import time
import zoneinfo
from datetime import timedelta, timezone

import pytest

import jsengine
from tests.systems import posix_only

MARCH = "new Date(2024, 2, 4)"
# What Date, Intl and Temporal each take the zone and its hour to be.
OPINIONS = """[
    new Date(0).toString(), new Date(0).toLocaleTimeString("en-GB"), Intl.DateTimeFormat().resolvedOptions().timeZone,
    Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO(Temporal.Now.timeZoneId()).hour,
].join("|")"""
IN_TOKYO = "Thu Jan 01 1970 09:00:00 GMT+0900 (Japan Standard Time)|09:00:00|Asia/Tokyo|9"


def output_of(*arguments, **variables):
    environment = {**os.environ, "PYTHONUTF8": "1", **variables}
    return subprocess.check_output([sys.executable, *arguments], env=environment, encoding="utf-8").strip()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"{MARCH}.toLocaleDateString()", "3/4/2024"),
        (f"{MARCH}.toLocaleDateString('en-GB')", "04/03/2024"),
        (f"{MARCH}.toLocaleDateString('en-CA')", "2024-03-04"),
        ("(1234.5).toLocaleString('de-DE')", "1.234,5"),
        ("(1234567).toLocaleString('en-US', {notation: 'compact'})", "1.2M"),
        ("(1.25).toLocaleString('en-US', {maximumFractionDigits: 1, roundingMode: 'halfEven'})", "1.2"),
        ("(5).toLocaleString('en-US', {signDisplay: 'always'})", "+5"),
        ("(123456).toLocaleString('en-US', {maximumSignificantDigits: 2})", "120,000"),
        ("'ä'.localeCompare('z', 'sv')", 1),
        ("'ä'.localeCompare('z')", -1),
        ("[1, 2, 5, 22].map(n => new Intl.PluralRules('pl').select(n)).join()", "one,few,many,few"),
    ],
)
def test_common_uses(js, source, expected):
    assert js.eval(source) == expected


def test_each_context_of_an_isolate_has_its_own_locale_and_zone():
    isolate = jsengine.Isolate()
    swedish = jsengine.Context(isolate=isolate, locale="sv-se", timezone="asia/tokyo")
    turkish = jsengine.Context(isolate=isolate, locale="tr", timezone="UTC")
    source = """[new Date(0).toLocaleString(), (1.5).toLocaleString(), "ä".localeCompare("z"), "i".toLocaleUpperCase(),
        new Intl.ListFormat().resolvedOptions().locale].join("|")"""
    for _ in range(2):
        assert swedish.eval(source) == "1970-01-01 09:00:00|1,5|1|I|sv-SE"
        assert turkish.eval(source) == "01.01.1970 00:00:00|1,5|-1|İ|tr"


def test_a_zone_may_be_a_tzinfo():
    assert jsengine.Context(timezone=timezone(timedelta(hours=-3.5))).eval("Temporal.Now.timeZoneId()") == "-03:30"
    if "Asia/Tokyo" in zoneinfo.available_timezones():
        assert jsengine.Context(timezone=zoneinfo.ZoneInfo("Asia/Tokyo")).eval(OPINIONS) == IN_TOKYO


def test_a_zone_has_its_own_name():
    assert jsengine.Context(timezone="Asia/Manila").eval(f"{MARCH}.toString()").endswith("(Philippine Standard Time)")


@pytest.mark.parametrize(
    ("keyword", "value"), [("locale", "en_US"), ("locale", "xx-YY"), ("timezone", "Mars/Olympus"), ("timezone", "")]
)
def test_an_unknown_tag_or_zone_is_named(keyword, value):
    with pytest.raises(ValueError, match=repr(value)):
        jsengine.Context(**{keyword: value})


@posix_only
def test_a_context_keeps_one_zone_when_that_of_the_process_changes(monkeypatch):
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", "UTC")
            time.tzset()
            js = jsengine.Context()
            before = js.eval(OPINIONS)
            patch.setenv("TZ", "Asia/Tokyo")
            time.tzset()
            assert js.eval(OPINIONS) == before
            assert jsengine.Context().eval(OPINIONS) == IN_TOKYO
    finally:
        time.tzset()


@posix_only
def test_zones_need_no_files_of_the_system(tmp_path):
    nowhere = {"TZDIR": str(tmp_path), "PYTHONTZPATH": ""}
    assert output_of("-m", "jsengine", "-e", f"console.log({OPINIONS})", TZ="Asia/Tokyo", **nowhere) == IN_TOKYO


def test_the_flags():
    source = "console.log(new Date(0).toLocaleString())"
    assert output_of("-m", "jsengine", "--locale", "de-CH", "--timezone", "Asia/Tokyo", "-e", source) == (
        "1.1.1970, 09:00:00"
    )


def test_formatters_survive_a_snapshot():
    snapshot = jsengine.Snapshot("""
        const euros = new Intl.NumberFormat("de", {style: "currency", currency: "EUR"});
        const {compare} = Intl.Collator("sv");
        const dates = new Intl.DateTimeFormat("fr", {dateStyle: "long", timeZone: "Asia/Tokyo"});
        const words = new Intl.Segmenter("en", {granularity: "word"}).segment("one two");
        const walk = words[Symbol.iterator]();
        const others = {
            plural: new Intl.PluralRules("pl"), list: new Intl.ListFormat("es"), locale: new Intl.Locale("zh-TW"),
            relative: new Intl.RelativeTimeFormat("de"), names: new Intl.DisplayNames("fr", {type: "region"}),
            duration: new Intl.DurationFormat("en"),
        };
        function use() {
            return [
                euros.format(1234.5), euros.formatRange(1, 2), compare("ä", "z"), dates.format(-1), dates.format(1e10),
                dates.formatRange(0, 1e9), words.containing(5).segment, others.plural.select(5),
                others.list.format(["a", "i"]), others.locale.maximize().script, others.relative.format(-1, "day"),
                others.names.of("DE"), others.duration.format({hours: 1}),
            ].join("|");
        }
        var before = use();
        walk.next();
    """)
    program = """if True:
        import jsengine, pickle, sys
        js = jsengine.Context(snapshot=pickle.load(sys.stdin.buffer), locale="de")
        print(js.eval("[use() === before, walk.next().value.index, (1.5).toLocaleString()].join(' ')"))
    """
    assert subprocess.check_output([sys.executable, "-c", program], input=pickle.dumps(snapshot)).split() == [
        b"true", b"3", b"1,5"
    ]  # fmt: skip


def test_the_objects_of_icu_count_as_memory_and_are_freed(js):
    def used():
        js.collect_garbage()
        return js.heap_stats()["used_bytes"]

    js.eval("var segmenter = new Intl.Segmenter('en', {granularity: 'word'}), text = 'a b '.repeat(4000)")
    js.eval("var kept = Array.from({length: 100}, () => segmenter.segment(text))")
    before = used()
    js.eval("kept.forEach(segments => segments.containing(0))")
    assert used() > before + 100 * 32000
    js.eval("kept = null")
    assert used() < before + 100 * 1000
