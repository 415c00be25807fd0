const { ZonedDateTime } = Temporal;
const assertText = (value, expected) => assertEqual(String(value), expected);

const before = ZonedDateTime.from("2024-03-09T02:30[America/New_York]");
assertText(before.add({ days: 1 }), "2024-03-10T03:30:00-04:00[America/New_York]");
assertEqual(before.add({ days: 1 }).hoursInDay, 23);
assertText(before.getTimeZoneTransition("next"), "2024-03-10T03:00:00-04:00[America/New_York]");
assertThrows(RangeError, () => before.with({ day: 10 }, { disambiguation: "reject" }));
assertEqual(
  ["earlier", "later"].map((disambiguation) => before.with({ month: 11, day: 3, hour: 1 }, { disambiguation, offset: "ignore" }).offset),
  ["-04:00", "-05:00"],
);

// Samoa had no 30 December 2011, and Brazil's summers began at one in the morning.
assertText(ZonedDateTime.from("2011-12-30[Pacific/Apia]"), "2011-12-31T00:00:00+14:00[Pacific/Apia]");
assertEqual(ZonedDateTime.from("2017-10-15T12:00[America/Sao_Paulo]").startOfDay().hour, 1);

// A link keeps its name, and equals the zone that it stands for, however often it is looked up.
for (let turn = 0; turn < 3; turn++) {
  const [old, current] = ["asia/calcutta", "Asia/Kolkata"].map((zone) => before.withTimeZone(zone));
  assertEqual([old.timeZoneId, current.timeZoneId, old.equals(current)], ["Asia/Calcutta", "Asia/Kolkata", true]);
  assertThrows(RangeError, () => before.withTimeZone("Asia/Kolkatb"));
  assertThrows(RangeError, () => new ZonedDateTime(0n, ""));
}
