// load: pako/dist/pako.js
// Gzip a log file and inflate it again.
function run(seed) {
  var { rnd, pick, times, word, text } = inputs(seed);
  var log = times(400, function (i) { return "10.0." + rnd(4) + "." + rnd(256) + " GET /" + word() + "/" + rnd(999) + " " + pick([200, 200, 304, 404]) + " " + text(4); }).join("\n");
  var gz = pako.gzip(log, { level: 6 }), back = pako.ungzip(gz, { to: "string" });
  return log.length + " " + (back === log) + " " + Array.prototype.map.call(gz, function (b) { return (256 + b).toString(16).slice(1); }).join("");
}
