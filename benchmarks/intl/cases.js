const amounts = (size) => range(size, (n) => scrambled(n) / (n % 2 ? 100 : 1));
const dates = (size) => range(size, (n) => new Date(1.5e12 + scrambled(n) * 3e5));
const ACCENTED = "Änne Zoë Émile Øre çay ñu über Straße résumé Åsa naïve Łódź Иван".split(" ");
const names = (size) => range(size, (n) => ACCENTED[scrambled(n) % ACCENTED.length] + " " + WORDS[n % WORDS.length]);
const EUROS = { style: "currency", currency: "EUR" };
const LONG_DATE = { year: "numeric", month: "long", day: "numeric", hour: "2-digit", minute: "2-digit", timeZone: "Europe/Paris" };

function benchFormat(name, make, formatter, method = "format") {
  benchEach(name, make, (item) => formatter[method](item).length);
}
benchFormat("number", amounts, new Intl.NumberFormat("en-US"));
benchFormat("currency", amounts, new Intl.NumberFormat("de-DE", EUROS));
benchFormat("compact", amounts, new Intl.NumberFormat("en-US", { notation: "compact" }));
benchFormat("unit", amounts, new Intl.NumberFormat("fr", { style: "unit", unit: "meter", unitDisplay: "long" }));
benchFormat("number parts", amounts, new Intl.NumberFormat("de-DE", EUROS), "formatToParts");
benchFormat("date", dates, new Intl.DateTimeFormat("en-GB"));
benchFormat("long date", dates, new Intl.DateTimeFormat("fr", LONG_DATE));
benchFormat("full date", dates, new Intl.DateTimeFormat("en", { dateStyle: "full", timeStyle: "full", timeZone: "Asia/Tokyo" }));
benchFormat("date parts", dates, new Intl.DateTimeFormat("en-US", LONG_DATE), "formatToParts");
benchFormat("plural", range, new Intl.PluralRules("pl"), "select");
benchFormat("list", (size) => range(size, (n) => words(2 + (n % 4))), new Intl.ListFormat("en"));
benchFormat("Spanish list", (size) => range(size, (n) => words(2 + (n % 4))), new Intl.ListFormat("es"));
benchFormat("duration", (size) => range(size, (n) => ({ hours: n, minutes: 5 })), new Intl.DurationFormat("en"));
benchFormat("region", (size) => range(size, (n) => ["DE", "JP"][n % 2]), new Intl.DisplayNames("en", { type: "region" }), "of");
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
benchEach("relative time", range, (n) => relative.format(n - 50, "day").length);
const interval = new Intl.DateTimeFormat("en", LONG_DATE);
benchEach("date range", dates, (date) => interval.formatRange(date, +date + 9e7).length);
for (const granularity of ["grapheme", "word"]) {
  const segmenter = new Intl.Segmenter("en", { granularity });
  benchWhole(`${granularity}s`, (size) => names(size).join(" "), (text) => [...segmenter.segment(text)].length);
}

function benchSort(name, make, compare) {
  benchWhole(name, make, (texts) => texts.toSorted(compare)[7]);
}
benchSort("collator sort", words, new Intl.Collator("en").compare);
benchSort("collator sort, accents", names, new Intl.Collator("sv").compare);
benchSort("collator sort, numeric", words, new Intl.Collator("en", { numeric: true }).compare);
benchSort("localeCompare", words, (a, b) => a.localeCompare(b));
benchSort("localeCompare, accents", names, (a, b) => a.localeCompare(b));
benchSort("localeCompare, locale", words, (a, b) => a.localeCompare(b, "de"));
benchSort("localeCompare, options", words, (a, b) => a.localeCompare(b, "de", { sensitivity: "base" }));
benchEach("number in locale", amounts, (amount) => amount.toLocaleString("de-DE").length);
benchEach("number with options", amounts, (amount) => amount.toLocaleString("de-DE", EUROS).length);
benchEach("date in locale", dates, (date) => date.toLocaleDateString("en-GB").length);
benchEach("date with options", dates, (date) => date.toLocaleString("fr", LONG_DATE).length);
benchEach("new NumberFormat", amounts, (amount) => new Intl.NumberFormat("de-DE", EUROS).format(amount).length);
benchEach("the zone", range, () => Intl.DateTimeFormat().resolvedOptions().timeZone.length);
benchEach("new Locale", range, () => new Intl.Locale("de-CH").maximize().script.length);
