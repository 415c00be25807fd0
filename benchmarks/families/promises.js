const identity = async (value) => value;
async function* stream(size) {
  for (let index = 0; index < size; index++) yield index;
}

bench("then", (size) => () => {
  let promise = Promise.resolve(0);
  for (let index = 0; index < size; index++) promise = promise.then((n) => n + 1);
  return promise;
});
bench("await value", (size) => async () => {
  let sum = 0;
  for (let index = 0; index < size; index++) sum += await index;
  return sum;
});
bench("await call", (size) => async () => {
  let sum = 0;
  for (let index = 0; index < size; index++) sum += await identity(index);
  return sum;
});
benchWhole("all", range, (list) => Promise.all(list.map((n) => new Promise((resolve) => resolve(n)))).then((all) => all.length));
benchWhole("allSettled", range, (list) => Promise.allSettled(list.map((n) => Promise.reject(n))).then((all) => all.length));
benchWhole("race", range, (list) => Promise.race(list.map(identity)));
bench("catch and finally", (size) => () => {
  let promise = Promise.resolve(0);
  for (let index = 0; index < size; index++) promise = promise.then((n) => Promise.reject(n)).catch((n) => n + 1).finally(() => {});
  return promise;
});
bench("for await", (size) => async () => {
  let sum = 0;
  for await (const value of stream(size)) sum += value;
  return sum;
});
