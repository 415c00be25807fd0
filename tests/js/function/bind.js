"use strict";
function collect(a, b, ...rest) {
  return [this, a, b, ...rest];
}
const bound = collect.bind("self", 1);
assertEqual([bound.name, bound.length, bound(2, 3)], ["bound collect", 1, ["self", 1, 2, 3]]);
assertEqual([bound.bind(0, 2, 3).name, bound.bind(0, 2, 3).length], ["bound bound collect", 0]);
assertEqual(bound(...Array(40).keys()).length, 42);
assertEqual(Reflect.ownKeys(Math.max.bind()), ["length", "name"]);

// The name and length are those that the target had when it was bound.
const renamed = function original(a, b) {};
const early = renamed.bind(null, 1);
Object.defineProperties(renamed, { name: { value: 1 }, length: { value: Infinity } });
assertEqual([early.name, early.length], ["bound original", 1]);
assertEqual([renamed.bind().name, renamed.bind(null, 1).length], ["bound ", Infinity]);

class Point {
  constructor(x, y) {
    Object.assign(this, { x, y, target: new.target });
  }
}
const OnAxis = Point.bind(null, 0);
assertEqual({ ...new OnAxis(5) }, { x: 0, y: 5, target: Point });
assert(new Point() instanceof OnAxis);
assertThrows(TypeError, () => new ((() => {}).bind())());

// A function whose own properties were never read binds like one whose were.
for (const make of [() => function named(a, b, c) {}, () => (a) => a, () => class Kind { constructor(a, b) {} }]) {
  const read = make();
  Object.keys(read), read.name;
  for (const given of [[], [0, 1], [0, 1, 2, 3, 4]]) {
    const [fresh, known] = [make(), read].map((target) => Object.getOwnPropertyDescriptors(target.bind(...given)));
    assertEqual(fresh, known);
  }
}
