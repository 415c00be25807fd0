// The fast paths must notice every way of changing what the specification looks up.
const uses = [
  (regexp) => regexp.test("aba"),
  (regexp) => "aba".match(regexp),
  (regexp) => "aba".replace(regexp, ""),
  (regexp) => "aba".search(regexp),
  (regexp) => "aba".split(regexp),
  (regexp) => [..."aba".matchAll(regexp)],
];
const expected = uses.map((use) => use(/a/g));
const { exec } = RegExp.prototype;
let calls = 0;
function countingExec(text) {
  calls++;
  return exec.call(this, text);
}

function assertObserved(makeRegExp, selected = uses) {
  for (const use of selected) {
    calls = 0;
    assertEqual(use(makeRegExp()), expected[uses.indexOf(use)]);
    assert(calls > 0);
  }
}

class Counting extends RegExp {}
Counting.prototype.exec = countingExec;
assertObserved(() => new Counting("a", "g"));
assertObserved(() => Object.assign(/a/g, { exec: countingExec }), uses.slice(0, 4));

Object.defineProperty(RegExp, Symbol.species, { value: Counting });
assertObserved(() => /a/g, uses.slice(4));

const global = Object.getOwnPropertyDescriptor(RegExp.prototype, "global");
Object.defineProperty(RegExp.prototype, "global", { get: () => false });
assertEqual("aba".replace(/a/g, ""), "ba");
Object.defineProperty(RegExp.prototype, "global", global);
assertEqual("aba".replace(/a/g, ""), "b");

RegExp.prototype.exec = countingExec;
assertObserved(() => /a/g);
