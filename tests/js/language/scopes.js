// Dead zones, per-iteration bindings, hoisting and the scopes of parameters.
assertThrows(ReferenceError, () => { early; let early; });
assertThrows(ReferenceError, () => { early = 1; let early; });
assertThrows(ReferenceError, () => { typeof early; const early = 1; });
assertThrows(ReferenceError, () => { for (const item of item); });
assertThrows(ReferenceError, () => ((a = b, b) => a)());
assertThrows(TypeError, () => { const fixed = 1; fixed++; });
assertThrows(ReferenceError, () => {
  for (let turn = 0; turn < 2; turn++) {
    if (turn) again;
    let again = 1;
  }
});

const readers = [];
for (let index = 0, first = () => index; index < 2; index++) readers.push(first, () => index);
for (const key in { a: 1 }) readers.push(() => key);
assertEqual(readers.map(read => read()), [0, 0, 0, 1, "a"]);

function resets() {
  const seen = [];
  for (let turn = 0; turn < 2; turn++) {
    let blank;
    var kept;
    seen.push(blank, kept);
    blank = kept = turn;
  }
  return seen;
}
assertEqual(resets(), [undefined, undefined, undefined, 0]);

function separate(a, read = () => a) {
  var a;
  const initial = a;
  a = 2;
  return [initial, a, read()];
}
assertEqual(separate(1), [1, 2, 1]);
assertEqual((function (a = [1, 2].concat(3, 4)) { var fresh; return fresh; })(), undefined);
assertEqual((function (a, a) { return a; })(1, 2), 2);
assertEqual((function self() { self = 1; return typeof self; })(), "function");
assertThrows(TypeError, function self() { "use strict"; self = 1; });

function blockFunctions() {
  const before = typeof inner;
  { function inner() {} }
  return [before, typeof inner];
}
assertEqual(blockFunctions(), ["undefined", "function"]);

assertThrows(ReferenceError, () => { "use strict"; createdLate = (globalThis.createdLate = 1); });
assertEqual((() => { "use strict"; return createdLate = Number("2"); })(), 2);
