(async () => {
  async function* count() {
    yield* [1, 2];
  }
  assertEqual(await Array.fromAsync(count(), async (value, index) => value * 10 + index), [10, 21]);
  assertEqual(await Array.fromAsync([Promise.resolve(1), 2]), [1, 2]);
  assertEqual(await Array.fromAsync({ length: 2, 0: Promise.resolve("a") }), ["a", undefined]);

  const source = count();
  assertEqual(await Array.fromAsync(source, () => Promise.reject("no")).catch((reason) => reason), "no");
  assert((await source.next()).done);
  assert((await Array.fromAsync(null).catch((error) => error)) instanceof TypeError);
})();
