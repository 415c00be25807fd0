"use strict";
const lines = (error) => error.stack.split("\n");
const callers = (error, count) => lines(error).slice(1, 1 + count).map((line) => /^    at (.*) \(/.exec(line)[1]);

function inner() {
  return new RangeError("deep");
}
class Widget {
  constructor() {
    this.error = this.build();
  }
  build() {
    return inner();
  }
}
const { error } = new Widget();
assertEqual(lines(error)[0], "RangeError: deep");
assertEqual(callers(error, 3), ["inner", "Widget.build", "new Widget"]);
assert(/:6:\d+\)$/.test(lines(error)[1]));

class Mine extends Error {
  name = "Mine";
}
const raise = () => new Mine("text");
assertEqual([lines(raise())[0], callers(raise(), 1)], ["Mine: text", ["raise"]]);

error.stack = "replaced";
assertEqual(error.stack, "replaced");
assertEqual(lines(Object.freeze(new Error("frozen")))[0], "Error: frozen");

function Legacy() {
  this.message = "old";
  Error.captureStackTrace(this, Legacy);
}
const makeLegacy = () => new Legacy();
assertEqual([lines(makeLegacy())[0], callers(makeLegacy(), 1)], ["Error: old", ["makeLegacy"]]);
assertEqual(Object.keys(makeLegacy()), ["message"]);
Error.captureStackTrace(error);
assertEqual(lines(error)[0], "RangeError: deep");

const recurse = (depth) => (depth ? recurse(depth - 1) : new Error());
assertEqual(lines(recurse(20)).length, 11);
Error.stackTraceLimit = 2;
assertEqual(lines(recurse(20)).length, 3);
