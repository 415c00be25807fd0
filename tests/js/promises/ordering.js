// Each way of settling takes the number of turns that the specification gives it.
async function turnsUntil(promise) {
  let turns = 0;
  let settled = false;
  const stop = () => (settled = true);
  promise.then(stop, stop);
  for (; !settled; turns++) await null;
  return turns;
}

(async () => {
  assertEqual(await turnsUntil(Promise.resolve(1)), 1);
  assertEqual(await turnsUntil(new Promise((resolve) => resolve(Promise.resolve()))), 3);
  assertEqual(await turnsUntil(Promise.resolve({ then: (resolve) => resolve() })), 2);
  assertEqual(await turnsUntil((async () => await Promise.resolve())()), 2);
  assertEqual(await turnsUntil((async () => Promise.resolve())()), 3);
  assertEqual(await turnsUntil(Promise.resolve().finally(() => {})), 4);
  assertEqual(await turnsUntil(Promise.all([1, Promise.resolve()])), 2);
  assertEqual(await turnsUntil(Promise.all([])), 1);

  const order = [];
  const { promise, resolve, reject } = Promise.withResolvers();
  for (const name of "abc") promise.then((value) => order.push(name + value));
  resolve(1);
  reject(2);
  resolve(3);
  await promise;
  assertEqual(order, ["a1", "b1", "c1"]);

  const cycle = Promise.resolve().then(() => cycle);
  assert((await cycle.catch((error) => error)) instanceof TypeError);
  assertEqual(await Promise.try((a, b) => a + b, 1, 2), 3);

  let chain = Promise.resolve(0);
  for (let link = 0; link < 1000; link++) chain = chain.then((count) => count + 1);
  assertEqual(await chain, 1000);
})();
