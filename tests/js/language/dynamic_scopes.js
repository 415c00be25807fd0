// `with`, direct eval and completion values.
function withObject(object) {
  var name = "local";
  with (object) {
    name += "!";
    return [name, typeof missing, (() => name)(), typeof self === "function" && self() === object];
  }
}
assertEqual(withObject({ self: 0 }), ["local!", "undefined", "local!", false]);
assertEqual(withObject({ name: "own", self() { return this; } }), ["own!", "undefined", "own!", true]);
assertEqual(withObject({ name: "own", self: 0, [Symbol.unscopables]: { name: true } })[0], "local!");

var shadowed = "global";
function declaresByEval() {
  const read = () => shadowed;
  const seen = [read()];
  eval("var shadowed = 'eval'; function made() { 'use strict'; return this; }");
  seen.push(read(), made(), delete shadowed, read());
  return seen;
}
assertEqual(declaresByEval(), ["global", "eval", undefined, true, "global"]);

assertEqual((function () { "use strict"; eval("var hidden = 1"); return typeof hidden; })(), "undefined");
assertEqual((function (a) { eval("var a = 2"); return [a, arguments[0]]; })(1), [2, 2]);
assertEqual((function () { return eval("() => [this.x, arguments[0], eval('new.target')]")(); }).call({ x: 1 }, 2),
  [1, 2, undefined]);
assertThrows(SyntaxError, () => { let taken; eval("var taken"); });
assertEqual((shadowed => (0, eval)("shadowed"))("local"), "global");
assertEqual((eval => eval("x"))(text => text + text), "xx");
assertEqual(new Function("a", "b = 2", "return a + b")(1), 3);
assertThrows(SyntaxError, () => Function("/*", "*/){"));

for (const [source, value] of [
  ["1; var x = 2;", 1],
  ["1; if (false) 2;", undefined],
  ["do { 1; break; } while (true)", 1],
  ["do { 1; if (true) break; } while (true)", undefined],
  ["try { 1; } finally { 2; }", 1],
  ["try { 1; throw 0; } catch { }", undefined],
  ["do try { 1; } finally { 2; break; } while (true)", 2],
  ["switch (1) { case 1: 3; default: }", 3],
  ["for (const item of [4, 5]) item;", 5],
]) assertEqual(eval(source), value);
