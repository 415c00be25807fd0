// What compiled code takes for constant may change between its calls, and even during one.
function warm(f, ...values) { for (let i = 0; i < 4; i++) f(...values); return f; }

var factor = 2;
let change = () => {};
const scaled = warm(function (x) { const before = x * factor; change(); return before + x * factor; }, 1);
change = () => { factor = 10; };
assertEqual(scaled(1), 12);
assertEqual(scaled(1), 20);

class Shape { area() { return 1; } }
const total = warm(function (shape, turn) {
  let sum = 0;
  for (let i = 0; i < 6; i++) {
    sum += shape.area();
    if (i === turn) Shape.prototype.area = () => 100;
  }
  return sum;
}, new Shape(), -1);
assertEqual(total(new Shape(), 2), 303);

function Maker() {}
const make = warm(() => new Maker()), test = warm(value => value instanceof Maker, new Maker());
for (let i = 0; i < 40; i++) make();
const old = make();
Maker.prototype = { fresh: true };
assertEqual([make().fresh, test(old), test(make())], [true, false, true]);
Object.defineProperty(Maker, Symbol.hasInstance, { value: value => value === 1 });
assertEqual([test(1), test(make())], [true, false]);

const isDate = warm(value => value instanceof Date, new Date());
assertEqual([new Date(), Object.create(Date.prototype), Date.prototype, 1].map(isDate), [true, true, false, false]);
Object.defineProperty(Date, Symbol.hasInstance, { value: value => value === 1 });
assertEqual([isDate(1), isDate(new Date())], [true, false]);
const isRangeError = warm(value => value instanceof RangeError, new RangeError());
Object.defineProperty(Error, Symbol.hasInstance, { value: value => value === 1, configurable: true });
assertEqual([isRangeError(1), isRangeError(new RangeError())], [true, false]);
delete Error[Symbol.hasInstance];

const adder = amount => x => x + amount;
const addOne = warm(adder(1), 1);
assertEqual([adder(2)(1), addOne(1)], [3, 2]);

const add = warm((object, value) => { object.late = value; return object; }, {}, 1);
for (let i = 0; i < 4; i++) add({}, i);
let intercepted;
Object.defineProperty(Object.prototype, "late", { set(value) { intercepted = value; }, configurable: true });
assertEqual([Object.keys(add({}, 7)), intercepted], [[], 7]);
delete Object.prototype.late;

const view = new Uint8Array([1, 2, 3]);
const read = warm(function (detach) { const first = view[0]; detach(); return [first, view[0], view.length]; }, () => {});
assertEqual(read(() => view.buffer.transfer()), [1, undefined, 0]);

const at = warm((array, index) => array[index], [1, , 3], 1);
Array.prototype[1] = "inherited";
assertEqual(at([1, , 3], 1), "inherited");
delete Array.prototype[1];

// Two names for one object.
const aliased = warm((a, b) => { const before = a.x; b.x = before + 1; return a.x; }, { x: 1 }, { x: 1 });
const both = { x: 1 };
assertEqual(aliased(both, both), 2);

// A check that is moved out of a loop must not throw for a loop that never turns.
const first = warm((object, count) => { let sum = 0; for (let i = 0; i < count; i++) sum += object.x; return sum; }, both, 3);
for (let i = 0; i < 8; i++) assertEqual(first(null, 0), 0);
