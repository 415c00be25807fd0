// A proxy takes every method's generic path, so it is the oracle for the fast ones.
let seed = 12345;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;
const pick = (choices) => choices[random(choices.length)];
const shared = {};
const palettes = [
  [0, 1, 2, -7, 10, 2147483647],
  [0, -0, 1, 1.5, NaN, 0.5 + 0.5],
  [0, "0", "a", "ab", undefined, null, true, shared, 1n, NaN],
];
const position = () => pick([0, 1, 2, 5, -1, -3, 40, undefined]);

function operation(palette) {
  const value = () => pick(palette);
  const several = () => Array.from({ length: random(4) }, value);
  return pick([
    () => ["push", ...several()],
    () => ["unshift", ...several()],
    () => [pick(["pop", "shift", "reverse", "toReversed", "join", "flat", "sort", "toSorted"])],
    () => [pick(["splice", "toSpliced"]), position(), position(), ...several()],
    () => ["slice", position(), position()],
    () => ["concat", several(), value(), [, value()]],
    () => ["fill", value(), position(), position()],
    () => ["copyWithin", position(), position(), position()],
    () => [pick(["indexOf", "lastIndexOf", "includes"]), value()],
    () => [pick(["indexOf", "lastIndexOf", "includes"]), value(), position()],
    () => ["at", position()],
    () => [pick(["map", "filter", "some", "every", "findLastIndex", "flatMap"]), (item, index) => index % 2 && item],
  ])();
}

const snapshot = (result) => (Array.isArray(result) ? [result.length, Object.entries(result)] : result);

for (let round = 0; round < 30; round++) {
  const palette = palettes[round % 3];
  const fast = [];
  const generic = new Proxy([], {});
  for (let step = 0; step < 25; step++) {
    if (round % 2 && random(6) === 0) {
      const index = random(fast.length + 1);
      for (const array of [fast, generic]) step % 2 ? delete array[index] : (array.length = index + 2);
    }
    const [name, ...rest] = operation(palette);
    assertEqual([name, snapshot(fast[name](...rest))], [name, snapshot(generic[name](...rest))]);
    assertEqual([name, snapshot(fast)], [name, snapshot(generic)]);
  }
}
