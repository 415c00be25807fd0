// The short cuts for untouched promises end as soon as a script changes what they skip.
(async () => {
  await Promise.all([1, Promise.resolve().then()]);

  const { then } = Promise.prototype;
  let calls = 0;
  Promise.prototype.then = function (...handlers) {
    calls++;
    return then.apply(this, handlers);
  };
  await Promise.all([1, Promise.resolve()]);
  assertEqual(calls, 2);
  await new Promise((resolve) => resolve(Promise.resolve()));
  assertEqual(calls, 3);
  Promise.prototype.then = then;

  class Derived extends Promise {}
  assert(Derived.resolve().then().finally() instanceof Derived);
  assert(Derived.all([1]) instanceof Derived);
  Object.defineProperty(Promise, Symbol.species, { value: Derived });
  assert(Promise.resolve().then() instanceof Derived);
})();
