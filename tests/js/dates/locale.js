const date = new Date(2024, 0, 5, 15, 7, 9);
const inEnglish = options => date.toLocaleString("en-US", options);

assertEqual([date.toLocaleDateString(), date.toLocaleTimeString()], ["1/5/2024", "3:07:09 PM"]);
assertEqual(inEnglish({ weekday: "long", year: "numeric", month: "long", day: "numeric" }), "Friday, January 5, 2024");
assertEqual(inEnglish({ year: "2-digit", month: "2-digit", day: "2-digit" }), "01/05/24");
assertEqual(inEnglish({ year: "numeric", month: "short" }), "Jan 2024");
assertEqual(inEnglish({ hour: "2-digit", minute: "2-digit" }), "03:07 PM");
assertEqual(inEnglish({ hour12: false }), "1/5/2024, 15:07:09");
assertEqual(inEnglish({ dateStyle: "long", timeStyle: "short" }), "January 5, 2024 at 3:07 PM");

// A method adds its own part when the options name only the other.
assertEqual(date.toLocaleDateString("en-US", { hour: "numeric" }), "1/5/2024, 3 PM");
assertEqual(new Date(0).toLocaleString("en-US", { timeZone: "UTC" }), "1/1/1970, 12:00:00 AM");
assertEqual(new Date(NaN).toLocaleDateString(), "Invalid Date");
assertThrows(RangeError, () => inEnglish({ timeZone: "Asia/Atlantis" }), "Asia/Atlantis");
assertThrows(RangeError, () => inEnglish({ month: "huge" }), "month");
