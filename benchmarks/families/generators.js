function* count(size) {
  for (let index = 0; index < size; index++) yield index;
}
function* delegate(size) {
  yield* count(size);
}
function total(iterable) {
  let sum = 0;
  for (const value of iterable) sum += value;
  return sum;
}

bench("for-of", (size) => () => total(count(size)));
bench("delegate", (size) => () => total(delegate(size)));
bench("spread", (size) => () => [...count(size)].length);
bench("next", (size) => () => {
  const iterator = count(size);
  let sum = 0;
  for (let step = iterator.next(); !step.done; step = iterator.next(sum)) sum += step.value;
  return sum;
});
benchEach("short", range, () => total(count(2)));
benchEach("early exit", range, () => {
  const [first] = count(5);
  return first;
});
bench("helpers", (size) => () => count(size).map((n) => n * 3).filter((n) => n & 1).drop(1).reduce((a, b) => a + b));
bench("own iterator", (size) => () => {
  let index = 0;
  return total({ [Symbol.iterator]: () => ({ next: () => ({ value: index, done: index++ >= size }) }) });
});
benchWhole("for-of array", range, total);
