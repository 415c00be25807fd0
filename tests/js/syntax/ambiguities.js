// Text whose meaning depends on what follows it.

{
  const async = (...values) => values;
  assertEqual(async(1, 2), [1, 2]);
  assert((async (a, { b = 1 } = {}) => b)() instanceof Promise);
  assertEqual((async => async)(3), 3);
}

{
  // Parameters are first read as an expression; that reading must leave no trace.
  const a = "outer";
  assertEqual(((a = "inner", read = () => a) => read())(), "inner");
  assertEqual(((read = () => a) => { var a = "body"; return read(); })(), "outer");
}

{
  let first, second, rest;
  ({ __proto__: first, __proto__: second, missing: [...rest] = "ab" } = []);
  assertEqual([first === Array.prototype, second === first, rest], [true, true, ["a", "b"]]);
}

assertEqual(eval("var let = 1; let\n+ 1"), 2);
assertEqual(eval("var using = [5]; using [0]"), 5);
assertEqual(eval("var using, of = [6]; for (using of of); using"), 6);
assertEqual(eval("var yield = 2, await = 3; yield * await"), 6);
assertEqual(Object.keys(new class { get; set; static; async
  m() {} }), ["get", "set", "static", "async"]);

function failingCall() { return {}; }
assertThrows(ReferenceError, () => eval("failingCall() = 1"));
assertThrows(SyntaxError, () => eval("'use strict'; failingCall() = 1"));

assertThrows(SyntaxError, () => Function("/*", "*/){"));
assertThrows(SyntaxError, () => Function("}, function () {"));
assertEqual(Function("a // comment", "return a // comment")(1), 1);
