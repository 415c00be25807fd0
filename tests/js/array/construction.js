assertEqual([Array(2).length, Array("2"), new Array(1, 2), Array.of(2)], [2, ["2"], [1, 2], [2]]);
for (const length of [-1, 1.5, NaN, 2 ** 32]) assertThrows(RangeError, () => Array(length), "Invalid array length");

assertEqual(Array.from("a🚀"), ["a", "🚀"]);
assertEqual(Array.from([1, , 3]), [1, undefined, 3]);
assertEqual(Array.from({ length: 2, 1: "x" }, (item, index) => item ?? index), [0, "x"]);
assertEqual([...["a", "b"].entries()], [[0, "a"], [1, "b"]]);
assertEqual([...Array(2).keys()], [0, 1]);

let closed = false;
const endless = { [Symbol.iterator]: () => ({ next: () => ({}), return: () => ((closed = true), {}) }) };
assertThrows(RangeError, () => Array.from(endless, () => Array(-1)));
assert(closed);

const growing = [1];
const iterator = growing.values();
assertEqual([...iterator], [1]);
growing.push(2);
assertEqual(iterator.next(), { value: undefined, done: true });

const nested = [];
nested.push(nested);
assertThrows(RangeError, () => nested.flat(Infinity));
