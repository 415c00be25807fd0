"""What must hold in every calendar, also in the distant years for which nothing is published."""

import datetime
import random

import pytest

CALENDARS = """iso8601 gregory japanese buddhist roc indian persian coptic ethiopic ethioaa islamic-civil islamic-tbla
    islamic-umalqura hebrew chinese dangi""".split()
CHECKS = """
const dateOf = (calendar, days) => new Temporal.PlainDate(1970, 1, 1, calendar).add({ days });

function roundTrips(calendar, days) {
  const date = dateOf(calendar, days);
  const { era, eraYear, year, month, monthCode, day } = date;
  const spellings = [{ year, month }, { year, monthCode }, ...(era ? [{ era, eraYear, month }] : [])];
  const from = (fields) => Temporal.PlainDate.from({ calendar, day, ...fields }, { overflow: "reject" });
  return [...spellings.map(from), Temporal.PlainDate.from(String(date))].every((other) => other.equals(date));
}

function addsUp(calendar, one, two, largestUnit) {
  const [start, end] = [dateOf(calendar, one), dateOf(calendar, two)];
  return start.add(start.until(end, { largestUnit })).equals(end);
}

// The years whose months do not lead to the next year's first day, or have lengths that none may have.
function brokenYears(calendar, first, last) {
  const broken = [];
  for (let year = first; year <= last; year++) {
    const start = Temporal.PlainDate.from({ calendar, year, month: 1, day: 1 });
    const lengths = Array.from({ length: start.monthsInYear }, (_, n) => start.with({ month: n + 1 }).daysInMonth);
    const next = start.add({ days: lengths.reduce((sum, length) => sum + length) });
    const follows = next.equals(start.with({ year: year + 1 })) && next.equals(start.add({ months: lengths.length }));
    if (!follows || lengths.some((length) => length !== 29 && length !== 30)) broken.push(year);
  }
  return broken;
}
"""


def random_day(rng):
    return rng.randint(-(limit := rng.choice([400, 60_000, 99_999_000])), limit)


@pytest.mark.parametrize("calendar", CALENDARS)
def test_fields_and_differences_lead_back_to_the_date(js, calendar):
    rng = random.Random(calendar)
    js.eval(CHECKS)
    for _ in range(150):
        one, two = random_day(rng), random_day(rng)
        assert js.call("roundTrips", calendar, one), one
        assert js.call("addsUp", calendar, one, two, rng.choice(["year", "month", "week"])), (one, two)


@pytest.mark.parametrize("calendar", ["chinese", "dangi", "hebrew", "islamic-umalqura"])
def test_lunar_years_join_up(js, calendar):
    js.eval(CHECKS)
    for first, last in [(1290, 1310), (1590, 1610), (1850, 2150), (-250_020, -250_000), (250_000, 250_020)]:
        assert js.call("brokenYears", calendar, first, last) == []


def test_iso_dates_agree_with_python(js):
    rng = random.Random(1)
    js.eval("""function fields(text) {
      const date = Temporal.PlainDate.from(text);
      return [date.yearOfWeek, date.weekOfYear, date.dayOfWeek, date.dayOfYear, date.since("0001-01-01").days + 1];
    }""")
    for _ in range(2000):
        date = datetime.date.fromordinal(rng.randint(1, datetime.date.max.toordinal()))
        assert js.call("fields", str(date)) == [*date.isocalendar(), date.timetuple().tm_yday, date.toordinal()]


@pytest.mark.parametrize(
    ("year", "new_year"), [(1850, "1850-02-12"), (1899, "1899-02-10"), (2024, "2024-02-10"), (2101, "2101-01-29")]
)
def test_chinese_new_year(js, year, new_year):
    date = f"Temporal.PlainDate.from({{calendar: 'chinese', year: {year}, month: 1, day: 1}})"
    assert js.eval(f"{date}.toString({{calendarName: 'never'}})") == new_year
