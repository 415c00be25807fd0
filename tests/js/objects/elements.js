const backwards = [];
for (let i = 2999; i >= 0; i--) backwards[i] = i;
assertEqual(backwards.length, 3000);
assert(backwards.every((value, index) => value === index));

const sparse = [1];
sparse[4294967294] = 2;
assertEqual(sparse.length, 4294967295);
assertEqual(Object.keys(sparse), ["0", "4294967294"]);
sparse.length = 1;
assertEqual(sparse, [1]);

const pinned = [0, 1, 2, 3];
Object.defineProperty(pinned, 1, { configurable: false });
pinned.length = 0;
assertEqual(pinned.length, 2);

function put(array, index) {
  "use strict";
  array[index] = 9;
}
for (let i = 0; i < 50; i++) put([1, 2], i % 3);
assertThrows(TypeError, () => put(Object.freeze([1, 2]), 0), "read only");
assertThrows(TypeError, () => put(Object.seal([1, 2]), 2), "not extensible");
assertThrows(TypeError, () => put(Object.freeze({ 0: 1 }), 0), "read only");

function at(array, index) {
  return array[index];
}
for (let i = 0; i < 50; i++) assertEqual(at([0, , 2], 1), undefined);
Object.prototype[1] = "inherited";
assertEqual(at([0, , 2], 1), "inherited");
assertEqual([...[0, , 2]], [0, "inherited", 2]);
delete Object.prototype[1];
assertEqual(at([5], -0), 5);
assertEqual(at([5, 6], 0.5 * 2), 6);
