const utc = Date.UTC(2024, 0, 5, 10);
for (const text of [
  "2024-01-05T10:00Z", "2024-01-05T10:00:00.0009Z", "2024-01-05T15:30:00+05:30", "2024-01-05T11:00:00+0100",
  "+002024-01-05T10:00:00Z", "Fri, 05 Jan 2024 10:00:00 GMT", "Fri, 5 Jan 2024 02:00:00 -0800", "Jan 5 2024 5:00 EST",
  "2024-01-05 10:00:00Z", "January 5, 2024 11:00 GMT+1 (a (nested) comment)",
]) assertEqual([text, Date.parse(text)], [text, utc]);

const local = new Date(2024, 0, 5, 22).getTime();
for (const text of [
  "2024-01-05T22:00", "2024-01-05 22:00", "Jan 5, 2024 22:00", "2024/01/05 22:00:00", "1/5/24 10:00 PM",
  "5 January 2024 10:00 pm", "22:00 05-Jan-2024",
]) assertEqual([text, Date.parse(text)], [text, local]);

// A date alone is UTC only in the ISO format.
assertEqual([Date.parse("2024-01-05"), Date.parse("2024")], [Date.UTC(2024, 0, 5), Date.UTC(2024)]);
assertEqual(Date.parse("2024/01/05"), new Date(2024, 0, 5).getTime());
assertEqual(Date.parse("2024-01-04T24:00Z"), Date.UTC(2024, 0, 5));

for (const text of [
  "", "soon", "2024-13-01", "2024-01-05T10", "2024-01-05T24:01Z", "Jan 5 2024 25:00", "Jan 5th 2024", "1 2 3 4",
  "-000000-01-01T00:00:00Z", "+275760-09-13T00:00:00.001Z", "Jan 5 2024 13:00 PM",
]) assertEqual([text, Date.parse(text)], [text, NaN]);

for (const time of [0, 1704448800000, 8.64e15, -8.64e15]) {
  assertEqual([Date.parse(new Date(time).toUTCString()), Date.parse(new Date(time).toISOString())], [time, time]);
}
assertEqual(Date.parse(new Date(utc).toString()), utc);
