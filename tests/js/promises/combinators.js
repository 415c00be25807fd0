const reasonOf = (promise) => promise.then(() => assert(false), (reason) => reason);
const later = async (value) => (await null, await null, value);

(async () => {
  assertEqual(await Promise.all([later(1), 2.5, { then: (resolve) => (resolve(3), resolve(4)) }]), [1, 2.5, 3]);
  assertEqual(await reasonOf(Promise.all([later(1), Promise.reject("no")])), "no");
  assertEqual(await Promise.allSettled(new Set([1, Promise.reject(2)])), [
    { status: "fulfilled", value: 1 },
    { status: "rejected", reason: 2 },
  ]);
  assertEqual(await Promise.any([Promise.reject(1), later(2)]), 2);
  assertEqual((await reasonOf(Promise.any([Promise.reject(1), Promise.reject(2)]))).errors, [1, 2]);
  assert((await reasonOf(Promise.any([]))) instanceof AggregateError);
  assertEqual(await Promise.race([later(1), 2]), 2);
  assert((await reasonOf(Promise.all(7))) instanceof TypeError);

  // An element function that is called again, after the script has emptied the result, does nothing.
  let element;
  const eager = Object.assign(Promise.resolve(), { then: (resolve) => (element = resolve)("first") });
  const values = await Promise.all([eager]);
  values.length = 0;
  element("second");
  assertEqual(values, []);
})();
