// Spreading takes what is left of an iterator at once, and must leave it as stepping would.
const map = new Map(Array.from({ length: 40 }, (_, index) => [index % 2 ? `key${index}` : index, index / 2]));
const stepped = (iterator) => {
  const values = [];
  for (const value of iterator) values.push(value);
  return values;
};
const makers = [() => map.keys(), () => map.values(), () => map.entries(), () => new Set(map.keys()).values()];
makers.push(...["", "a", "latin ÿ text", "wide € \u{1F600}"].map((text) => () => text[Symbol.iterator]()));
for (const make of makers) {
  const [first, second, third] = [make(), make(), make()];
  for (const iterator of [first, second, third]) iterator.next();
  for (const key of [...map.keys()].slice(2, 6)) map.delete(key);
  const expected = stepped(first);
  assertEqual([1, ...second, 2], [1, ...expected, 2]);
  assertEqual(Array.from(third), expected);
  map.set({}, 0);
  assertEqual([second.next().done, third.next().done], [true, true]);
}

const borrowed = Object.assign(map.keys(), { next: ""[Symbol.iterator]().next });
assertThrows(TypeError, () => [...borrowed]);
