// load: diff/dist/diff.js
// Make and apply a unified patch, and diff by words.
function run(seed) {
  var { rnd, times, word, text } = inputs(seed);
  var lines = times(500, function () { return text(7); });
  var a = lines.join("\n") + "\n", b = lines.map(function (l) { return rnd(8) ? l : rnd(2) ? l + " " + word() : text(5) + "\n" + l; }).join("\n") + "\n";
  var patch = Diff.createPatch("notes.txt", a, b);
  var words = Diff.diffWords(a.slice(0, 6000), b.slice(0, 6000)).map(function (p) { return (p.added ? "+" : p.removed ? "-" : "=") + p.count; });
  return (Diff.applyPatch(a, patch) === b) + "\n" + patch + words.join("");
}
