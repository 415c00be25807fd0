// An access by a symbol that a constant holds is compiled for the shapes that have been met with it.
const COUNT = Symbol("count");
const EXTRA = Symbol("extra");
const TWICE = Symbol("twice");

class Counter {
  constructor() { this[COUNT] = 0; }
  get [TWICE]() { return this[COUNT] * 2; }
  set [TWICE](value) { this[COUNT] = value / 2; }
}

function step(counter) {
  "use strict";
  counter[COUNT] += 1;
  counter[TWICE] += 2;
  return counter[EXTRA] ?? counter[COUNT];
}

for (let turn = 0; turn < 30_000; turn++) assertEqual(step(new Counter()), 2);

assertEqual(step(Object.assign(new Counter(), { other: 1 })), 2);
assertEqual(step({ [COUNT]: 5, [TWICE]: 0 }), 6);
assertEqual(step(new Proxy(new Counter(), {})), 2);
assertThrows(TypeError, () => step(Object.freeze(new Counter())));
assertThrows(TypeError, () => step(undefined));
assertThrows(TypeError, () => step(7));

Counter.prototype[EXTRA] = "inherited";
assertEqual(step(new Counter()), "inherited");
delete Counter.prototype[EXTRA];

const stored = [];
Object.defineProperty(Counter.prototype, COUNT, { get: () => 10, set(value) { stored.push(value); } });
assertEqual(step(new Counter()), 10);
assertEqual(stored.join(), "0,11,11");
