const meeting = new Date("2025-03-09T15:00:00Z");
for (const timeZone of ["America/New_York", "Europe/London", "Asia/Kolkata", "Australia/Sydney"]) {
  const text = new Intl.DateTimeFormat("en-US", { timeZone, dateStyle: "medium", timeStyle: "long" }).format(meeting);
  console.log(timeZone.padEnd(18), text, meeting.toLocaleString("sv-SE", { timeZone }));
}
console.log(new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit", timeZone: "Asia/Tokyo", timeZoneName: "shortOffset" }).formatToParts(meeting));
