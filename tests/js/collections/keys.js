// Keys are compared by SameValueZero, however they are represented.
const map = new Map();
map.set(-0, "zero").set(NaN, "nan").set(0.5 * 4, "two").set(2 ** 40, "large").set(10n ** 30n, "bigint");
assertEqual(map.get(0), "zero");
assertEqual([...map.keys()][0], 0);
assertEqual(map.get(new Float64Array(new Uint32Array([1, 0x7ff80001]).buffer)[0]), "nan");
assertEqual(map.get(2), "two");
assertEqual(map.get(2 ** 20 * 2 ** 20), "large");
assertEqual(map.get(10n ** 15n * 10n ** 15n), "bigint");
assert(!map.has("2") && !map.has(2n) && !map.has(-(10n ** 30n)));

const half = "a fairly long piece of text, ";
map.set(half + half, "rope");
assertEqual(map.get(half.repeat(2)), "rope");
assertEqual(map.get(("\u1234" + half + half).slice(1)), "rope");

const oddities = [undefined, null, true, false, "", Symbol(), Symbol.iterator, {}, [], () => {}];
const set = new Set([...oddities, ...oddities]);
assertEqual(set.size, oddities.length);
assert(oddities.every((key) => set.delete(key) && !set.has(key)));

assertEqual(map.getOrInsert(2, "other"), "two");
assertEqual(map.getOrInsertComputed("new", (key) => (map.set(key, "lost"), key + "!")), "new!");
assertEqual(map.get("new"), "new!");
assertEqual([...Map.groupBy([1, 2, 3, 4, 5], (n) => n % 2)], [[1, [1, 3, 5]], [0, [2, 4]]]);
assertThrows(TypeError, () => Map.prototype.has.call(new Set(), 1), "incompatible receiver");
assertThrows(TypeError, () => new Map([1]), "not an entry object");
