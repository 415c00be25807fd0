const small = new Set([3, 1]);
const large = new Set([1, 2, 3, 4]);
assertEqual([...small.union(large)], [3, 1, 2, 4]);
assertEqual([...small.intersection(large)], [3, 1]);
assertEqual([...large.intersection(small)], [3, 1]);
assertEqual([...large.difference(small)], [2, 4]);
assertEqual([...small.difference(large)], []);
assertEqual([...small.symmetricDifference(new Set([1, 9]))], [3, 9]);
assert(small.isSubsetOf(large) && large.isSupersetOf(small) && !small.isDisjointFrom(large));
assert(small.isSubsetOf(new Map([[1, 0], [3, 0]])));

const everything = { size: Infinity, has: () => true, keys() {} };
assertEqual([...large.intersection(everything)], [1, 2, 3, 4]);
const emptying = { size: 9, has: () => (large.clear(), true), keys() {} };
assertEqual([...large.intersection(emptying)], [1]);
assertThrows(TypeError, () => small.union([1]), "size");
assertThrows(RangeError, () => small.union({ ...everything, size: -1 }));
