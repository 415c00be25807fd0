const log = [];
function* guarded() {
  try {
    log.push(yield 1);
    yield 2;
  } finally {
    yield "cleanup";
  }
}

let generator = guarded();
assertEqual(generator.next("dropped"), { value: 1, done: false });
assertEqual(generator.next("sent"), { value: 2, done: false });
assertEqual(generator.return(7), { value: "cleanup", done: false });
assertEqual(generator.next(), { value: 7, done: true });
assertEqual(generator.next(), { value: undefined, done: true });
assertEqual(log, ["sent"]);

generator = guarded();
assertThrows(RangeError, () => generator.throw(new RangeError()));
assertEqual(generator.return(1), { value: 1, done: true });

generator = (function* () {
  generator.next();
})();
assertThrows(TypeError, () => generator.next(), "already running");
assert(generator.next().done);

// yield* hands on the inner result object itself.
const result = { value: "inner", done: false };
generator = (function* () {
  yield* { [Symbol.iterator]: () => ({ next: () => result }) };
})();
assert(generator.next() === result);
const [first, second] = generator;
assertEqual([first, second], ["inner", "inner"]);

function* bottomless() {
  yield* bottomless();
}
assertThrows(RangeError, () => [...bottomless()]);
assertEqual([...guarded.constructor("a", "yield a")(5)], [5]);
