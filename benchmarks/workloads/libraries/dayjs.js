// load: dayjs/dayjs.min.js dayjs/plugin/utc.js
// Parse, shift, compare and format dates in UTC.
function run(seed) {
  var { rnd, pick, times } = inputs(seed);
  dayjs.extend(dayjs_plugin_utc);
  function two(n) { return (n < 10 ? "0" : "") + n; }
  return times(250, function () {
    var a = dayjs.utc((1990 + rnd(40)) + "-" + two(1 + rnd(12)) + "-" + two(1 + rnd(28)) + "T" + two(rnd(24)) + ":" + two(rnd(60)) + ":00Z");
    var b = a.add(rnd(400), pick(["day", "hour", "month"])).endOf(pick(["week", "month", "day"]));
    return a.format("ddd, D MMM YYYY h:mm A") + " " + b.toISOString() + " " + b.diff(a, "hour") + " " + b.daysInMonth();
  }).join("\n");
}
