// A function that is compiled on its first call sees what it would have seen at once.

function threeLevels() {
  let outer = 1;
  function middle() {
    const own = 10;
    return () => function () { return ++outer + own; };
  }
  return [middle()()(), outer];
}
assertEqual(threeLevels(), [12, 2]);

function evalFarInside() {
  let hidden = "found";
  return () => () => eval("hidden");
}
assertEqual(evalFarInside()()(), "found");

function evalAfterClosure() {
  const read = () => typeof late;
  const before = read();
  eval("var late = 1");
  return [before, read()];
}
assertEqual(evalAfterClosure(), ["undefined", "number"]);

function evalHidesOwnName() {
  return (function own() { const read = () => own; eval("var own = 5"); return read(); })();
}
assertEqual(evalHidesOwnName(), 5);

function deadZoneThroughHoisting() {
  assertThrows(ReferenceError, read, "value");
  let value = 1;
  function read() { return (() => value)(); }
  return read();
}
assertEqual(deadZoneThroughHoisting(), 1);

function inheritsStrictness() {
  "use strict";
  return function () { return this; };
}
assertEqual(inheritsStrictness()(), undefined);

function lexicalFrame() {
  return () => () => [this, arguments[0], new.target];
}
assertEqual(lexicalFrame.call(Math, 4)()(), [Math, 4, undefined]);

// The inner class has no fields, and must not run those of the class around it.
let initialized = 0;
class WithFields extends Object {
  field = ++initialized;
  constructor() {
    super();
    this.inner = new (class extends Object { constructor() { (() => super())(); } })();
  }
}
assertEqual(Object.keys(new WithFields().inner), []);
assertEqual(initialized, 1);

// A heritage sees the private names around its class, not those of its class.
class Outer {
  static #name = "outer";
  static read() {
    let read;
    class Inner extends (read = () => Outer.#name, Object) { static #name = "inner"; }
    return read();
  }
}
assertEqual(Outer.read(), "outer");

// An arrow's body in the head of a loop ends before `in`, on the second parse too.
for (var inHead = (key) => key in {});
assertEqual(inHead("b"), "b");

function wideNames(数, \u{1D4D0}) { return () => 数 + 𝓐; }
assertEqual(wideNames(1, 2)(), 3);
