// A property of a constant object is a constant, until anything changes it in any way.
const changes = {
  assigned: (object) => { object.size = 2; },
  keyed: (object) => { object["si" + "ze"] = 2; },
  merged: (object) => Object.assign(object, { size: 2 }),
  defined: (object) => Object.defineProperty(object, "size", { value: 2 }),
  reflected: (object) => Reflect.set(object, "size", 2),
  replaced: (object) => { delete object.size; object.size = 2; },
  getter: (object) => Object.defineProperty(object, "size", { get: () => 2 }),
  grown: (object) => { object.other = 0; object.size = 2; },
  inherited: (object) => { Object.setPrototypeOf(object, { size: 2 }); delete object.size; },
  proxied: (object) => { new Proxy(object, {}).size = 2; },
};
const makers = [
  (key) => `({ ${key}: 0, size: 1 })`,
  (key) => `Object.assign(function () {}, { ${key}: 0, size: 1 })`,
  (key) => `Object.fromEntries([...Array(200).keys()].map((n) => ["${key}" + n, n]).concat([["size", 1]]))`,
];
for (const [name, change] of Object.entries(changes)) {
  makers.forEach((make, index) => {
    const [object, sum] = new Function(`
      const inner = ${make(name + index)}, outer = { inner };
      return [inner, (turns, meddle) => {
        let total = 0;
        for (let turn = 0; turn < turns; turn++) { total += outer.inner.size; if (turn === 1 && meddle) meddle(inner); }
        return total;
      }];
    `)();
    for (let turn = 0; turn < 300; turn++) assertEqual(sum(100, turn & 1 && Boolean), 100);
    assertEqual(sum(4, change), 6, name);
    assertEqual(sum(4) + object.size, 10, name);
  });
}

// A store that was cached for another object of the shape, before the code was made.
{
  const make = () => ({ onlyHere: 1 }), constant = make(), bump = (object) => object.onlyHere++;
  for (let turn = 0; turn < 10; turn++) bump(make());
  const read = () => constant.onlyHere;
  for (let turn = 0; turn < 50_000; turn++) assertEqual(read(), 1);
  bump(constant);
  assertEqual(read(), 2);
}

// Exports as compilers write them.
{
  const exports = {};
  let live = 1;
  exports.twice = void 0;
  exports.twice = (value) => value * 2;
  Object.defineProperty(exports, "live", { get: () => live, configurable: true });
  const use = (from) => (0, exports.twice)(exports.live) + from.live;
  for (let turn = 0; turn < 50_000; turn++) assertEqual(use(exports), 3);
  live = 2;
  assertEqual(use(exports), 6);
  Object.defineProperty(exports, "live", { get: undefined });
  for (let turn = 0; turn < 50_000; turn++) assertEqual(use(exports), NaN);
}
