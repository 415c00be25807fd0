// A family's file calls `bench(name, prepare)` for each case. `prepare(size)` makes the input and returns the work,
// whose result is a primitive that all engines must agree on.
const cases = new Map();
const bench = (name, prepare) => void cases.set(name, prepare);
const caseNames = () => [...cases.keys()].join("\n");

let work, result;
function prepareCase(name, size) {
  work = cases.get(name)(size);
}
function repeatCase(count) {
  for (let turn = 0; turn < count; turn++) {
    const outcome = work();
    if (outcome instanceof Promise) outcome.then((value) => (result = value));
    else result = outcome;
  }
}
const caseResult = () => String(result);

const range = (size, make = (index) => index) => Array.from({ length: size }, (_, index) => make(index));
const scrambled = (index) => (Math.imul(index + 1, 0x9e3779b1) >>> 8) % 1000003;
const WORDS = "alpha Beta gamma delta Epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho".split(" ");
const words = (size) => range(size, (index) => WORDS[scrambled(index) % WORDS.length] + (scrambled(index) % 97));
const prose = (size) => words(size).join(" ");
const records = (size) =>
  range(size, (id) => ({ id, name: `item ${scrambled(id)}`, price: scrambled(id) / 100, tags: ["a", "b"], active: id % 3 > 0 }));

// The usual case: `step` gives a number for each item of the list that `make` returns.
function benchEach(name, make, step) {
  bench(name, (size) => {
    const items = make(size);
    return () => {
      let sum = 0;
      for (let index = 0; index < items.length; index++) sum += step(items[index], index);
      return sum;
    };
  });
}

// A case that is one operation on the whole input.
function benchWhole(name, make, operate) {
  bench(name, (size) => {
    const input = make(size);
    return () => operate(input, size);
  });
}
