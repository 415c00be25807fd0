const { Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth } = Temporal;
const assertText = (value, expected) => assertEqual(String(value), expected);

assertText(PlainDate.from("2024-01-31").add({ months: 1 }), "2024-02-29");
assertThrows(RangeError, () => PlainDate.from("2024-01-31").add({ months: 1 }, { overflow: "reject" }));
assertText(PlainDate.from("2020-02-29").until("2024-02-28", { largestUnit: "year" }), "P3Y11M30D");
assertText(PlainDate.from("2024-12-30").weekOfYear, "1");
assertText(PlainTime.from("23:30").add("PT45M"), "00:15:00");
assertText(PlainDateTime.from("2024-12-31T23:59:59.5").round("second"), "2025-01-01T00:00:00");
assertText(PlainYearMonth.from("2024-11").until("2026-01"), "P1Y2M");
assertText(PlainMonthDay.from("02-29").toPlainDate({ year: 2023 }), "2023-02-28");
assertText(new Date(1e12).toTemporalInstant().toString({ timeZone: "+05:30" }), "2001-09-09T07:16:40+05:30");

// Nanoseconds stay exact far beyond 64 bits.
const [first, last] = [-1n, 1n].map((sign) => new Instant(sign * 864n * 10n ** 19n));
assertText(first.until(last.subtract({ nanoseconds: 1 })), "PT17279999999999.999999999S");
assertThrows(RangeError, () => last.add({ nanoseconds: 1 }));
assertText(new Instant(-1500000000n).round({ smallestUnit: "second", roundingMode: "trunc" }), "1969-12-31T23:59:58Z");
assertEqual(Duration.from({ hours: 4000, nanoseconds: 1 }).total("hour"), 4000.0000000000005);
assertText(Duration.from({ days: 45 }).round({ largestUnit: "month", relativeTo: "2024-02-01" }), "P1M16D");

// A subclass keeps its prototype, and its methods give the base class.
class Birthday extends PlainDate {}
assert(new Birthday(2000, 1, 1) instanceof Birthday);
assertEqual(new Birthday(2000, 1, 1).add({ days: 1 }).constructor.name, "PlainDate");

// Getters and methods in hot code.
let total = 0;
for (let day = 0, date = new PlainDate(2023, 1, 1); day < 730; day++, date = date.add({ days: 1 })) total += date.day;
assertEqual(total, 11474);
