// load: papaparse/papaparse.js
// Write CSV with quoting and parse it back with type detection.
function run(seed) {
  var { rnd, pick, times, text } = inputs(seed);
  var csv = Papa.unparse(times(800, function (i) {
    return { id: i, name: text(2), note: text(3) + pick(["", ", more", ' "quoted"', "\nline two"]), amount: rnd(1000000) / 100, active: rnd(2) === 1 };
  }));
  var res = Papa.parse(csv, { header: true, dynamicTyping: true });
  return res.errors.length + " " + res.meta.delimiter + " " + JSON.stringify(res.data);
}
