const start = Temporal.PlainDate.from("2024-01-31");
console.log(Array.from({ length: 4 }, (_, months) => start.add({ months }).toString()));
const flight = Temporal.ZonedDateTime.from("2024-03-09T22:00[America/Los_Angeles]").add({ hours: 11, minutes: 20 });
console.log(flight.withTimeZone("Europe/Paris").toString());
console.log(start.until("2025-06-15", { largestUnit: "year" }).toString(), start.dayOfWeek, start.weekOfYear);
console.log(JSON.stringify({ start }), start.toLocaleString("de-DE"));
