class Stack extends Array {}
for (const name of ["slice", "concat", "flat", "splice"]) assert(Stack.of(1, 2)[name](0) instanceof Stack);
assert(Stack.from([1]).map((x) => x) instanceof Stack);
assertEqual(Stack.of(1).toReversed().constructor, Array);

// Each change comes after the fast path has been taken.
const plain = [1, 2];
assertEqual(plain.concat(plain), [1, 2, 1, 2]);
Array.prototype.unrelated = 1;
assertEqual(plain.slice(1), [2]);
delete Array.prototype.unrelated;

Object.prototype[Symbol.isConcatSpreadable] = false;
assertEqual(plain.concat(plain).length, 2);
delete Object.prototype[Symbol.isConcatSpreadable];
assertEqual(plain.concat(plain).length, 4);

const own = Object.assign([1], { constructor: Stack });
assert(own.slice() instanceof Stack);
Object.defineProperty(Array, Symbol.species, { value: Stack });
assert(plain.slice() instanceof Stack);
assert(plain.filter(Boolean) instanceof Stack);
