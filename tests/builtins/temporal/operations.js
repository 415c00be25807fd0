// `operations(seed, count)` gives random expressions on Temporal objects, and `outcome(expression)` what one makes.
function operations(seed, count) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return Math.floor(((state >>> 0) / 2 ** 32) * limit);
  };
  const between = (least, most) => least + below(most - least + 1);
  const pick = (list) => list[below(list.length)];
  const some = (makers, chance = 2) =>
    JSON.stringify(Object.fromEntries(Object.entries(makers).filter(() => !below(chance)).map(([k, make]) => [k, make()])));
  const padded = (number, width = 2) => String(number).padStart(width, "0");

  const UNITS = "year month week day hour minute second millisecond microsecond nanosecond".split(" ");
  const MODES = "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven".split(" ");
  const ZONES = [
    ...["UTC", "+05:30", "-11:00", "America/New_York", "Europe/London", "Europe/Berlin", "America/Sao_Paulo"],
    ...["Australia/Lord_Howe", "Pacific/Apia", "Asia/Kathmandu", "Africa/Monrovia", "America/St_Johns", "asia/calcutta"],
  ];
  const CALENDARS = [
    ...["gregory", "japanese", "buddhist", "roc", "indian", "persian", "coptic", "ethiopic", "ethioaa", "hebrew"],
    ...["islamic-civil", "islamic-tbla", "islamic-umalqura", "chinese", "dangi"],
  ];
  let calendar, zone;

  // Months' ends, and the hours and days at which clocks change, are where the cases lie.
  const date = () => {
    const [year, month] = [pick([between(1935, 2060), between(2010, 2012)]), pick([between(1, 12), 2, 3, 10, 11])];
    const last = new Date(Date.UTC(year, month, 0)).getUTCDate();
    return `${year}-${padded(month)}-${padded(pick([between(1, last), between(1, last), last, last - 1, 1]))}`;
  };
  const time = () =>
    `${padded(pick([below(24), below(4)]))}:${padded(pick([below(60), 0, 30]))}` +
    pick(["", `:${padded(below(60))}`, `:${padded(below(60))}.${padded(below(1e9), 9)}`, ":30", ":59.5"]);
  const annotation = () => `[u-ca=${calendar}]`;
  const TEXTS = {
    PlainDate: () => date() + annotation(),
    PlainTime: time,
    PlainDateTime: () => `${date()}T${time()}${annotation()}`,
    ZonedDateTime: () => `${date()}T${time()}[${zone}]${annotation()}`,
    PlainYearMonth: () => date() + annotation(),
    PlainMonthDay: () => date() + annotation(),
    Instant: () => `${date()}T${time()}${pick(["Z", "+01:00", "-0330"])}`,
  };
  const make = (kind) => `Temporal.${kind}.from("${TEXTS[kind]()}")`;
  const duration = (first = 0, last = 9) => {
    const sign = pick([1, -1]);
    const fields = UNITS.slice(first, last + 1).filter(() => !below(3));
    if (!fields.length) fields.push(UNITS[between(first, last)]);
    const amount = (unit) => below(UNITS.indexOf(unit) < 4 ? pick([3, 14]) : pick([30, 100, 1e5]));
    return JSON.stringify(Object.fromEntries(fields.map((unit) => [`${unit}s`, sign * amount(unit)])));
  };
  const makeDuration = () => `Temporal.Duration.from(${duration(pick([0, 3, 4]))})`;
  const RANGES = { PlainDate: [0, 3], PlainTime: [4, 9], Instant: [4, 9], PlainYearMonth: [0, 1] };
  const rounding = (first = 0, last = 9) => {
    const [largest, smallest] = [between(first, last), between(first, last)].sort();
    return some({
      largestUnit: () => UNITS[largest],
      smallestUnit: () => UNITS[smallest],
      roundingMode: () => pick(MODES),
      roundingIncrement: () => pick([1, 1, 2, 2, 4, 5]),
    }, 1.4);
  };
  const overflow = () => some({
    overflow: () => pick(["constrain", "reject"]),
    disambiguation: () => pick(["compatible", "earlier", "later", "reject"]),
    offset: () => pick(["use", "ignore", "prefer", "reject"]),
  });
  const monthCode = () => `M${padded(between(1, 13))}${below(5) ? "" : "L"}`;
  const fields = () => some({ month: () => between(1, 14), monthCode, day: () => between(1, 32), hour: () => below(26) }, 3);
  const relativeTo = () => pick([`"${TEXTS.PlainDate()}"`, make("ZonedDateTime"), make("ZonedDateTime"), "undefined"]);
  const textOptions = () => some({
    smallestUnit: () => UNITS[between(5, 9)],
    fractionalSecondDigits: () => below(10),
    roundingMode: () => pick(MODES),
    calendarName: () => pick(["always", "never", "critical"]),
    timeZoneName: () => pick(["never", "critical"]),
    timeZone: () => zone,
  }, 3);
  const damaged = (text) => {
    const place = below(text.length + 1);
    return text.slice(0, place) + pick(["", "", ..."0159-+:.,TZz []!=P"]) + text.slice(place + below(3));
  };

  const KINDS = Object.keys(TEXTS);
  const WITH_ARITHMETIC = [...KINDS.filter((kind) => kind !== "PlainMonthDay"), "ZonedDateTime"];
  const DATES = ["PlainDate", "PlainDateTime", "ZonedDateTime"];
  const GETTERS = [
    ...["era", "eraYear", "year", "month", "monthCode", "day", "dayOfWeek", "dayOfYear", "weekOfYear", "yearOfWeek"],
    ...["daysInMonth", "daysInYear", "monthsInYear", "inLeapYear", "hour", "microsecond", "offset", "hoursInDay"],
    ...["epochMilliseconds", "epochNanoseconds", "timeZoneId", "calendarId"],
  ];
  const FORMS = [
    [KINDS, (kind) => `${JSON.stringify(GETTERS)}.map(function (name) { return this[name] }, ${make(kind)})`],
    [KINDS, (kind) => `${make(kind)}.toString(${textOptions()})`],
    [KINDS, (kind) => `Temporal.${kind}.from(${JSON.stringify(damaged(TEXTS[kind]().replace(/\[u-ca.*/, "")))})`],
    [KINDS.slice(0, -1), (kind) => `${make(kind)}.with(${fields()}, ${overflow()})`],
    [WITH_ARITHMETIC, (kind) => `${make(kind)}.${pick(["add", "subtract"])}(${duration(...(RANGES[kind] ?? []))}, ${overflow()})`],
    [WITH_ARITHMETIC, (kind) => `${make(kind)}.${pick(["until", "since"])}(${make(kind)}, ${rounding(...(RANGES[kind] ?? []))})`],
    [WITH_ARITHMETIC, (kind) => `Temporal.${kind}.compare(${make(kind)}, "${TEXTS[kind]()}")`],
    [DATES, (kind) => `(start => start.until(start.add(${duration()}), ${rounding(...(RANGES[kind] ?? []))}))(${make(kind)})`],
    [["PlainTime", "Instant", ...DATES.slice(1)], (kind) => `${make(kind)}.round({ smallestUnit: "hour", ...${rounding(3)} })`],
    [["PlainDate"], (kind) => `${make(kind)}.${pick(["toPlainYearMonth()", "toPlainMonthDay()", `toZonedDateTime("${zone}")`])}`],
    [["ZonedDateTime"], (kind) => `${make(kind)}.getTimeZoneTransition("${pick(["next", "previous"])}")?.startOfDay()`],
    [["PlainMonthDay"], (kind) => `Temporal.${kind}.from({ calendar: "${calendar}", monthCode: "${monthCode()}", day: ${between(27, 31)} })`],
    [["Duration"], () => `${makeDuration()}.round({ ...${rounding()}, relativeTo: ${relativeTo()} })`],
    [["Duration"], () => `${makeDuration()}.total({ unit: "${pick(UNITS)}", relativeTo: ${relativeTo()} })`],
    [["Duration"], () => `Temporal.Duration.compare(${duration()}, ${duration()}, { relativeTo: ${relativeTo()} })`],
    [["Duration"], () => `${makeDuration()}.${pick(["add", "subtract"])}(${duration(3)}).toString(${textOptions()})`],
    [["Duration"], () => `Temporal.Duration.from(${JSON.stringify(damaged(pick(["P1Y2M3W4DT5H6M7.5S", "-PT1.25H", "p3dt2,5m"])))})`],
  ];
  return Array.from({ length: count }, () => {
    calendar = below(2) ? "iso8601" : pick(CALENDARS);
    zone = pick(ZONES);
    const [kinds, form] = pick(FORMS);
    return form(pick(kinds));
  });
}

function outcome(expression) {
  try {
    return String((0, eval)(expression));
  } catch (error) {
    return error.name;
  }
}
