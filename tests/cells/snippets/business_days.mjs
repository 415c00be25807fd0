const holidays = new Set(["2024-12-25", "2025-01-01"]);
function addBusinessDays(start, days) {
  const date = new Date(start);
  while (days > 0) {
    date.setUTCDate(date.getUTCDate() + 1);
    if (![0, 6].includes(date.getUTCDay()) && !holidays.has(date.toISOString().slice(0, 10))) days--;
  }
  return date;
}
const due = addBusinessDays("2024-12-20T09:30:00Z", 10);
console.log(due, { due });
console.log(due.toLocaleDateString("en-US", { weekday: "long", year: "numeric", month: "long", day: "numeric" }));
console.log(due.toDateString(), "|", due.toUTCString(), "|", due.toLocaleString(), "|", `${due}`);
console.log(new Date("March 5, 2024 3:04 PM"), new Date("03/05/2024"), new Date("5 Mar 2024 10:00 EST"), new Date("31/12/2024"));
