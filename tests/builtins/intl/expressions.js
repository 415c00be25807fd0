// Makes random uses of Intl, as source text that any engine can run.

var LOCALES = (
  "en-US en-GB en-IN de-DE de-CH fr-FR fr-CA es-ES es-MX pt-BR pt-PT it nl sv da fi pl cs ru uk el tr " +
  "he ar-EG fa hi bn th vi id ja ko zh-CN zh-TW"
).split(" ");

function expressions(seed, count) {
  let state = seed * 7919 + 1;
  const random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const below = (limit) => Math.floor(random() * limit);
  const pick = (choices) => (typeof choices === "string" ? pick(choices.split(" ")) : choices[below(choices.length)]);
  const some = (chance, choices) =>
    Object.fromEntries(Object.entries(choices).flatMap(([name, values]) => (random() < chance ? [[name, pick(values)]] : [])));
  const show = (...values) => values.map((value) => JSON.stringify(value)).join(", ");
  const make = (name, options) => `new Intl.${name}(${show(pick(LOCALES), options)})`;
  const repeat = (most, item) => Array.from({ length: below(most + 1) }, item);

  const WIDTHS = "long short narrow";
  const COUNTS = "numeric 2-digit";
  const STYLES = "full long medium short";
  const ZONES = "UTC America/New_York Europe/Dublin Asia/Tokyo Australia/Lord_Howe Africa/Cairo +05:30";
  const NUMBERING = { numberingSystem: "latn arab deva thai hanidec mathbold" };

  function number() {
    const magnitude = pick([below(30), below(2e4), below(1e6) / 1000, random() * 10 ** (below(30) - 8), below(2000) / 8]);
    return random() < 0.05 ? pick("NaN Infinity -0 0 1e21 -0.0001 999.9995") : `${pick([1, 1, -1]) * magnitude}`;
  }
  const digits = () => ({
    ...some(0.1, { minimumIntegerDigits: [1, 3, 5], minimumSignificantDigits: [1, 2], maximumSignificantDigits: [2, 5] }),
    ...some(0.25, { minimumFractionDigits: [0, 1, 2], maximumFractionDigits: [2, 4, 20] }),
    ...some(0.08, {
      roundingMode: "ceil floor expand trunc halfCeil halfFloor halfTrunc halfEven",
      roundingPriority: "morePrecision lessPrecision",
      trailingZeroDisplay: "stripIfInteger",
    }),
  });
  const numberOptions = () => ({
    ...pick([
      {},
      { style: "percent" },
      { style: "currency", currency: pick("USD EUR JPY CHF inr BHD") },
      { style: "unit", unit: pick("meter celsius percent byte liter-per-hour mile-per-hour day") },
    ]),
    ...digits(),
    ...some(0.15, {
      currencyDisplay: "code name narrowSymbol",
      currencySign: "accounting",
      unitDisplay: WIDTHS,
      notation: "compact compact scientific engineering",
      compactDisplay: "long",
      signDisplay: "always never exceptZero negative",
      useGrouping: [false, true, "min2"],
      ...NUMBERING,
    }),
    ...(random() < 0.05 && { roundingIncrement: pick([5, 25, 200]), minimumFractionDigits: 2, maximumFractionDigits: 2 }),
  });

  const time = () => Math.floor(pick([1.7e12 + random() * 1e11, (random() - 0.4) * 4e12, (random() - 0.5) * 2e14]));
  const dateOptions = (calendars) => ({
    timeZone: pick(ZONES),
    ...some(0.12, { hour12: [false], hourCycle: "h11 h12 h23 h24", ...NUMBERING, calendar: calendars }),
    ...(random() < 0.3
      ? some(0.7, { dateStyle: STYLES, timeStyle: STYLES })
      : {
          ...some(pick([0, 0.8]), { year: COUNTS, month: `${COUNTS} ${WIDTHS}`, day: COUNTS }),
          ...some(pick([0, 0.8]), { hour: COUNTS, minute: COUNTS, second: COUNTS }),
          ...some(0.1, {
            weekday: WIDTHS,
            era: WIDTHS,
            dayPeriod: WIDTHS,
            fractionalSecondDigits: [1, 2, 3],
            timeZoneName: "short long shortOffset longOffset shortGeneric longGeneric",
          }),
        }),
  });
  const CALENDARS = "gregory buddhist japanese hebrew persian islamic-umalqura chinese roc";

  const LETTERS = [..."aAbBcChHiIlLnNoOsSzZ 019-_.'äÄåéñößçıİяЯωあア中\u0301\u0308\0", "ch", "aa", "ll", "😀"];
  const text = (letters = random() < 0.5 ? LETTERS.slice(0, 28) : LETTERS) => repeat(5, () => pick(letters)).join("");
  const collatorOptions = () =>
    some(0.2, {
      sensitivity: "base accent case",
      numeric: [true],
      caseFirst: "upper lower",
      ignorePunctuation: [true, false],
      usage: "search",
    });
  const PROSE = ["Hello", " ", ". ", "\r\n", "can't", "3.14", "👨‍👩‍👧", "🇫🇷🇩🇪", "e\u0301", "今日は天気", "ภาษาไทย", "? ", "Mr. X"];
  const UNITS = "years months weeks days hours minutes seconds milliseconds microseconds nanoseconds".split(" ");

  const makers = [
    () => `${make("NumberFormat", numberOptions())}.${pick("format format formatToParts")}(${number()})`,
    () => `${make("NumberFormat", numberOptions())}.${pick("formatRange formatRangeToParts")}(${number()}, ${number()})`,
    () => `${make("NumberFormat", numberOptions())}.resolvedOptions()`,
    () => `(${number()}).toLocaleString(${show(pick(LOCALES), numberOptions())})`,
    () => `(${below(1e9)}${below(1e9) + 1}1n).toLocaleString(${show(pick(LOCALES), numberOptions())})`.replace("(0", "("),
    () => `${make("DateTimeFormat", dateOptions(CALENDARS))}.${pick("format formatToParts")}(${time()})`,
    () => `${make("DateTimeFormat", dateOptions(CALENDARS))}.resolvedOptions()`,
    () => {
      const start = 1.7e12 + below(1e11);
      const method = pick("formatRange formatRangeToParts");
      return `${make("DateTimeFormat", dateOptions("gregory"))}.${method}(${start}, ${start + below(10 ** (6 + below(6)))})`;
    },
    () => `new Date(${time()}).toLocale${pick(["", "Date", "Time"])}String(${show(pick(LOCALES), dateOptions("gregory"))})`,
    () => `${show(repeat(20, () => text()))}.sort(${make("Collator", collatorOptions())}.compare)`,
    () => `${show(text())}.localeCompare(${show(text(), pick(LOCALES), collatorOptions())})`,
    () => `${show(text(LETTERS))}.toLocale${pick("Upper Lower")}Case(${show(pick([...LOCALES, "lt", "az", "tr", "el"]))})`,
    () => `${make("PluralRules", { ...digits(), ...some(0.4, { type: "ordinal" }) })}.select(${number()})`,
    () => `${make("PluralRules", {})}.selectRange(${below(5)}, ${5 + below(30)})`,
    () => {
      const options = some(0.5, { style: WIDTHS, numeric: "auto" });
      const unit = pick("years quarter month week days hour minute second");
      const amount = pick([below(5) - 2, below(3e4) - 1e4, (below(900) - 450) / 4]);
      return `${make("RelativeTimeFormat", options)}.${pick("format formatToParts")}(${show(amount, unit)})`;
    },
    () => {
      const options = some(0.6, { style: WIDTHS, type: "disjunction unit" });
      const items = repeat(7, () => pick("uno iglesia hielo hijo ocho 8 11 110 שלום x"));
      return `${make("ListFormat", options)}.${pick("format formatToParts")}(${show(items)})`;
    },
    () => {
      const [type, codes] = pick([
        ["language", "en en-GB fr-CA zh-Hant de-AT iw xyz en-XY"],
        ["region", "US gb 419 CI XY"],
        ["script", "Latn hans Qaaa"],
        ["currency", "USD eur XYZ"],
        ["calendar", "gregory roc ethioaa abc"],
        ["dateTimeField", "era weekOfYear dayPeriod timeZoneName"],
      ]);
      const options = { type, ...some(0.4, { style: WIDTHS, fallback: "none", languageDisplay: "standard" }) };
      return `${make("DisplayNames", options)}.of(${show(pick(codes))})`;
    },
    () => {
      const prose = show(repeat(12, () => pick(PROSE)).join(""));
      const segments = `${make("Segmenter", { granularity: pick("grapheme word sentence") })}.segment(${prose})`;
      return random() < 0.7 ? `[...${segments}]` : `${segments}.containing(${below(20)})`;
    },
    () => {
      const sign = pick([1, 1, -1]);
      const duration = { days: 0, ...some(0.3, Object.fromEntries(UNITS.map((unit) => [unit, [sign, sign * below(2000)]]))) };
      const options = {
        ...some(0.7, { style: `${WIDTHS} digital` }),
        ...some(0.12, { hours: COUNTS, seconds: COUNTS, daysDisplay: "always", fractionalDigits: [0, 2], weeks: WIDTHS }),
      };
      return `${make("DurationFormat", options)}.${pick("format formatToParts")}(${show(duration)})`;
    },
    () => {
      const parts = ["iw sh mo zh cmn und sr en tl hy", "Latn Qaai Hant", "SU DD 840 YU TW", "arevela 1996 posix"];
      const base = parts.flatMap((choices, index) => (!index || random() < 0.3 ? [pick(choices)] : [])).join("-");
      const tag = base + pick(["", "-u-kn-true-ca-islamicc", "-t-IW-m0-names", "-z-zz-a-aa-x-p", "-u-tz-eire", "-", "-u"]);
      return `new Intl.Locale(${show(tag.replace("-posix", ""))})${pick(["", ".maximize()", ".minimize()"])}.toString()`;
    },
  ];
  return Array.from({ length: count }, () => pick(makers)());
}

function outcome(expression) {
  try {
    return JSON.stringify((0, eval)(expression)) ?? "undefined";
  } catch (error) {
    return error.name;
  }
}
