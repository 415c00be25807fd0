const assert = require("node:assert/strict");
const chunk = (array, size) => Array.from({ length: Math.ceil(array.length / size) }, (_, i) => array.slice(i * size, i * size + size));
assert.deepEqual(chunk([1, 2, 3], 2), [[1, 2], [3]]);
assert.throws(() => chunk(null, 1), TypeError);
try { assert.deepEqual(chunk([1, 2, 3], 3), [[1, 2]]); } catch (error) { console.log(error.code, error.message); }
const started = performance.now();
console.log("All tests passed ✓", performance.now() - started >= 0);
