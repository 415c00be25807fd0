let seed = 7;
const random = (n) => (seed = (seed * 48271) % 2147483647) % n;

assertEqual([10, 9, 1, -1, -10, 0, 100, 2147483647, -2147483648].sort(), [
  -1, -10, -2147483648, 0, 1, 10, 100, 2147483647, 9,
]);
assertEqual(["b", "", "ā", "a", "ab"].sort(), ["", "a", "ab", "b", "ā"]);
assertEqual([null, 2.5, "1", [0], true].sort(), [[0], "1", 2.5, null, true]);
assertEqual(Object.entries([undefined, , 2, , 1].sort()), [["0", 1], ["1", 2], ["2", undefined]]);
assertEqual([undefined, , 1].toSorted(), [1, undefined, undefined]);
assertThrows(TypeError, () => [].sort(null), "comparison function");
assertThrows(TypeError, () => [Symbol(), Symbol()].sort());

const patterns = [() => random(20), (i) => i, (i) => -i, (i) => i % 70, (i) => -(i >> 2)];
for (const length of [2, 31, 64, 65, 300]) {
  for (const pattern of patterns) {
    const items = Array.from({ length }, (_, order) => ({ key: pattern(order), order }));
    items.sort((a, b) => a.key - b.key);
    assertEqual(new Set(items).size, length);
    assert(items.every((item, i) => i === 0 || (item.key - items[i - 1].key || item.order - items[i - 1].order) > 0));
  }
}

const ascending = Array.from({ length: 200 }, (_, i) => i);
let comparisons = 0;
ascending.toSorted((a, b) => (comparisons++, a - b));
assertEqual(comparisons, 199);

// Neither an inconsistent comparator nor one that throws may lose an element.
assertEqual(ascending.toSorted(() => random(3) - 1).sort((a, b) => a - b), ascending);
const untouched = [3, 2, 1];
assertThrows(RangeError, () => untouched.sort(() => [].with(1, 1)));
assertEqual(untouched, [3, 2, 1]);
