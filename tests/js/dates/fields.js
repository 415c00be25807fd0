const date = new Date(Date.UTC(2024, 1, 29, 23, 59, 58, 999));
assertEqual(
  ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"].map(f => date["getUTC" + f]()),
  [2024, 1, 29, 4, 23, 59, 58, 999]);
date.setUTCFullYear(2023);
assertEqual(date.toISOString(), "2023-03-01T23:59:58.999Z");
date.setUTCHours(-1, 0);
assertEqual(date.toUTCString(), "Tue, 28 Feb 2023 23:00:58 GMT");
assertEqual([date.setUTCDate(NaN), date.setUTCMonth(1), date.setUTCFullYear(1970)], [NaN, NaN, 0]);

assertEqual([Date.UTC(99), Date.UTC(1970, -1), Date.UTC()], [Date.UTC(1999), -31 * 864e5, NaN]);
assertEqual([8.64e15, -8.64e15, -1].map(time => new Date(time).toISOString()),
  ["+275760-09-13T00:00:00.000Z", "-271821-04-20T00:00:00.000Z", "1969-12-31T23:59:59.999Z"]);
assertEqual([8.64e15 + 1, -0.5].map(time => new Date(time).getTime()), [NaN, 0]);

const invalid = new Date(NaN);
assertEqual([String(invalid), invalid.toJSON(), invalid.getDay()], ["Invalid Date", null, NaN]);
assertThrows(RangeError, () => invalid.toISOString(), "Invalid time value");
assertThrows(TypeError, () => Date.prototype.getTime(), "not a Date");

const local = new Date(2024, 0, 5, 0, 7, 9);
assertEqual([local.toLocaleString(), local.toDateString()], ["1/5/2024, 12:07:09 AM", "Fri Jan 05 2024"]);
assertEqual(local.getTime() - local.getTimezoneOffset() * 60000, Date.UTC(2024, 0, 5, 0, 7, 9));
assertEqual([local + "", local - 0], [local.toString(), local.getTime()]);
