// Compiled for-in reads values by their slots, whatever the loop does to the object meanwhile.
function pairsOf(source, other, change) {
  const pairs = [];
  for (const key in source) {
    change(source, key);
    pairs.push(key, source[key], other[key], source.hasOwnProperty(key), Object.hasOwn(other, key));
  }
  return pairs;
}
function expectedPairs(source, other, change) {
  const pairs = [];
  const keys = [];
  for (let link = source; link; link = Object.getPrototypeOf(link)) keys.push(...Object.keys(link));
  for (const key of new Set(keys)) {
    if (!(key in source)) continue;
    change(source, key);
    const isOwn = (owner) => Reflect.getOwnPropertyDescriptor(Object(owner), key) !== undefined;
    pairs.push(key, Reflect.get(source, key), Reflect.get(Object(other), key), isOwn(source), isOwn(other));
  }
  return pairs;
}
const many = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`k${n}`, n]));
const makers = [
  () => ({ a: 1, b: 2, c: 3 }),
  () => Object.assign({ a: 1 }, { b: 2, c: 3, d: 4, e: 5, f: 6 }),
  () => many(200),
  () => Object.defineProperty({ a: 1, b: 2, c: 3 }, "a", { enumerable: false }),
  () => ({ a: 1, get b() { return 5; }, c: 3 }),
  () => ({ [Symbol()]: 0, a: 1, b: 2 }),
  () => ({ __proto__: { z: 9 }, a: 1, b: 2 }),
  () => new (class { #hidden = 0; a = 1; b = 2; })(),
  () => ({ 0: 1, a: 2 }),
  () => [1, 2],
  () => ({}),
];
const changes = [
  () => {},
  (source, key) => (source[key] = key),
  (source) => delete source.b && delete source.k3,
  (source) => (source.late = 7),
  (source, key) => key > "9" && Object.defineProperty(source, key, { get: () => 8, enumerable: true }),
];
for (let round = 0; round < 6; round++) {
  for (const make of makers) {
    for (const change of changes) {
      for (const makeOther of [make, makers[0], () => "text", () => 5]) {
        assertEqual(pairsOf(make(), makeOther(), change), expectedPairs(make(), makeOther(), change));
      }
    }
  }
}

function* lagging(source) {
  let previous;
  for (const key in source) {
    yield source[previous];
    previous = key;
    yield source[key];
  }
}
for (let round = 0; round < 20; round++) assertEqual([...lagging({ a: 1, b: 2 })], [undefined, 1, 1, 2]);
