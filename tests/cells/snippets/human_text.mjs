const ordinal = new Intl.PluralRules("en", { type: "ordinal" });
const suffix = { one: "st", two: "nd", few: "rd", other: "th" };
console.log([1, 2, 3, 11, 22, 103].map((n) => n + suffix[ordinal.select(n)]).join(" "));
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
console.log(relative.format(-1, "day"), "/", relative.format(3, "week"));
console.log(new Intl.ListFormat("en", { type: "conjunction" }).format(["Ann", "Bo", "Cy"]));
console.log(new Intl.DisplayNames(["en"], { type: "region" }).of("DE"));
console.log(new Intl.DurationFormat("en", { style: "long" }).format({ hours: 1, minutes: 46 }));
