// Leaving compiled code in the middle of an array method that has been inlined with its callback.
function warm(f, ...values) { for (let i = 0; i < 12; i++) f(...values); return f; }

const CALLS = {
  map: "a.map((x, i) => step(x) + i)",
  filter: "a.filter(x => step(x) > 2)",
  forEach: "{ let sum = 0; a.forEach(x => { sum += step(x) }); return sum }",
  some: "a.some(x => step(x) > 4)",
  every: "a.every(x => step(x) < 5)",
  find: "a.find(x => step(x) > 3)",
  findIndex: "a.findIndex(x => step(x) > 3)",
  findLast: "a.findLast(x => step(x) < 3)",
  findLastIndex: "a.findLastIndex(x => step(x) < 3)",
  reduce: "a.reduce((sum, x) => sum + step(x))",
  reduceRight: "a.reduceRight((sum, x, i) => sum * 2 + step(x) - i, 1)",
  nested: "a.map(x => a.filter(y => step(y) < x).length)",
  this: "a.map(function (x) { return this.base + step(x) }, { base: 7 })",
  caught: "{ try { return a.map(x => step(x)) } catch (error) { return error } }",
};
// Each makes an array that misbehaves once the method is under way.
const ARRAYS = [
  () => [], () => [1, 2, 3, 4, 5], () => [1, 2.5, "3", 4, 5], () => [1, , 3, , 5], () => [2147483647, 1, 2],
  ...[
    array => (array.length = 2), array => array.push(9), array => delete array[3], array => delete array[0],
    array => array.shift(), array => Object.freeze(array), () => { throw "stopped" },
  ].map(change => () => {
    const array = [1, { valueOf: () => (change(array), 2) }, 3, 4, 5];
    return array;
  }),
];

function outcome(f, array) {
  try { return JSON.stringify([f(array), array.length]); } catch (error) { return String(error); }
}

for (const [name, call] of Object.entries(CALLS)) {
  // The twin calls the method through a bound function, which is never inlined.
  const make = text => Function(`const step = x => x * 1; return a => ${text}`)();
  const twin = make(call.replace(/a\.(\w+)\(/g, "Array.prototype.$1.bind(a)("));
  const expected = ARRAYS.map(array => outcome(twin, array()));
  for (const first of [2, 3, 5]) {
    const inlined = warm(make(call), [1, 2, 3, 4, 5]);
    for (let n = 0; n < ARRAYS.length; n++) {
      const index = (first + n) % ARRAYS.length;
      assertEqual([name, index, outcome(inlined, ARRAYS[index]())], [name, index, expected[index]]);
    }
  }
}

const doubled = warm(a => a.map(x => x * 2), [1, 2]);
class Listing extends Array {}
assert(doubled(Listing.of(1)) instanceof Listing);
const tripled = warm(a => a.map(x => x * 3), [1, 2]);
Object.defineProperty(Array, Symbol.species, { value: Listing });
assert(tripled([1]) instanceof Listing);
