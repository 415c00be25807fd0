const x = Float64Array.of(1, 2, 3, 4, 5), y = Float64Array.of(2.1, 3.9, 6.2, 7.8, 10.1);
const mean = (v) => v.reduce((a, b) => a + b) / v.length;
const dx = x.map((v) => v - mean(x)), dy = y.map((v) => v - mean(y));
const dot = (a, b) => a.reduce((s, v, i) => s + v * b[i], 0);
console.log({ slope: dot(dx, dy) / dot(dx, dx), r2: dot(dx, dy) ** 2 / (dot(dx, dx) * dot(dy, dy)) }, dy);
const matrix = [[1, 2, 3], [4, 5, 6]], transposed = matrix[0].map((_, c) => matrix.map((row) => row[c]));
console.log(transposed);
console.table(transposed);
console.log(new Array(3), Array(30).fill("ab"), new Float32Array([0.1]));
