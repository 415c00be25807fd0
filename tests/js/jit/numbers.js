// Each function is warmed on small integers, then meets the values at which int32 arithmetic stops being right.
function after(warm, f, ...cases) {
  for (let i = 0; i < 4; i++) f(...warm);
  return cases.map(values => f(...values));
}
const MAX = 2147483647, MIN = -2147483648;

assertEqual(after([1, 2], (a, b) => a + b, [MAX, 1], [0.5, 1], ["a", 1], [1n, 2n]), [MAX + 1, 1.5, "a1", 3n]);
assertEqual(after([1, 2], (a, b) => a - b, [MIN, 1], [null, true], [undefined, 1]), [MIN - 1, -1, NaN]);
assertEqual(after([3, 2], (a, b) => a * b, [0, -1], [-1, 0], [65536, 65536]), [-0, -0, 4294967296]);
assertEqual(after([6, 2], (a, b) => a / b, [6, -2], [MIN, -1], [0, -3], [1, 0], [1, 2]), [-3, -MIN, -0, Infinity, 0.5]);
assertEqual(after([7, 2], (a, b) => a % b, [-7, 2], [-4, 2], [MIN, -1], [1, 0]), [-1, -0, -0, NaN]);
assertEqual(after([5], a => -a, [0], [MIN]), [-0, -MIN]);
assertEqual(after([5, 1], (a, b) => a >>> b, [-1, 0], [-1, 32], [8, 33]), [4294967295, 4294967295, 4]);
assertEqual(after([5], a => ++a, [MAX], ["1"]), [MAX + 1, 2]);

assertEqual(after([1, 1], (a, b) => (a >> 20) * (b & 7) - (b & 7), [-1, 0]), [-0]);
assertEqual(after([1, 1], (a, b) => (a & 0xffff) * (b & 0xffff), [-1, -1]), [4294836225]);

// Truncation hides an overflow only while the exact result fits a double.
assertEqual(after([1, 2], (a, b) => (a + b) | 0, [MAX, MAX], [MIN, -1]), [-2, MAX]);
assertEqual(after([MAX, MAX], (a, b) => ((a | 0) * (b | 0)) | 0, [MAX, MAX], [MAX, 3]), [0, 2147483645]);
assertEqual(after([7, 2], (a, b) => ((a | 0) / (b | 0)) | 0, [MIN, -1], [1, 0], [-7, 2]), [MIN, 0, -3]);
assertEqual(after([-7, 5], (a, b) => ((a >>> 0) % (b >>> 0)) | 0, [-1, 10], [1, 0]), [5, 0]);
assertEqual(after([0.5], a => a | 0, [2 ** 32 + 5], [2 ** 63], [-(2 ** 64) - 4096], [NaN]), [5, 0, -4096, 0]);
assertEqual(after([1, 2], (a, b) => { const sum = a + b; return [sum | 0, sum]; }, [MAX, 1]), [[MIN, MAX + 1]]);

assertEqual(after([1, 2], (a, b) => Math.max(a, b), [0, -0], [NaN, 1], ["3", 2]), [0, NaN, 3]);
assertEqual(after([1, 2], (a, b) => Math.min(a, b), [0, -0], [1, NaN]), [-0, NaN]);
assertEqual(after([1.5], a => Math.round(a), [-0.5], [0.49999999999999994], [-2.5]), [-0, 0, -2]);
assertEqual(after([-1], a => Math.abs(a), [MIN], [-0]), [-MIN, 0]);
assertEqual(after([1, 1], (a, b) => a === b, [NaN, NaN], [0, -0], [1, 0.5 + 0.5], [1, "1"]), [false, true, true, false]);

// The bits of this NaN would read as a pointer.
const bits = new Int32Array([-1, -1]), floats = new Float64Array(bits.buffer);
assertEqual(after([new Float64Array(1)], array => [array[0], -array[0]], [floats]), [[NaN, NaN]]);

function sum(a) { let s = 0; for (let i = 0; i < a.length; i++) s += a[i]; return s; }
assertEqual(after([[1, 2, 3]], sum, [[1, 2, "x", 3]], [[MAX, 1]], [[1, , 2]]), ["3x3", MAX + 1, NaN]);

// Sums that are wanted only modulo 2**32 still round once they pass 2**53.
const chain = Function("a", "b", `${"a = a + b; b = b + a; ".repeat(20)} return b | 0`);
for (let i = 0; i < 12; i++) chain(0, 1);
let [low, high] = [2147483647, 2147483645.5];
high -= 0.5;
for (let i = 0; i < 20; i++) high += low += high;
assertEqual(chain(2147483647, 2147483645), high | 0);

for (const type of ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"]) {
  const exchange = Function("view", "at", "value", `
    view.set${type}(at, value);
    view.set${type}(at + 9, value, true);
    return [view.get${type}(at), view.get${type}(at, true), view.get${type}(at + 9), view.get${type}(at + 9, true)]`);
  const view = new DataView(new ArrayBuffer(24), 3), other = new DataView(new ArrayBuffer(24), 3);
  for (const value of [1, 2, 3, -1, 0x12345678, 0x80f1, -129.75, 2 ** 40 + 0.1, -0, 0xffffff7f]) {
    other[`set${type}`].bind(other)(1, value);
    const [big, little] = [false, true].map(order => other[`get${type}`].bind(other)(1, order));
    assertEqual([type, exchange(view, 1, value)], [type, [big, little, little, big]]);
  }
  assertThrows(RangeError, () => exchange(view, 13 - globalThis[`${type}Array`].BYTES_PER_ELEMENT, 0));
  assertThrows(RangeError, () => exchange(view, -1, 0));
}

const classify = x => [Number.isInteger(x), Number.isNaN(x), Number.isFinite(x), [x, 7].at(-2), [x].at(x)];
for (let i = 0; i < 12; i++) assertEqual(classify(0), [true, false, true, 0, 0]);
assertEqual([2.5, NaN, Infinity, "1", 1e300, -1].map(classify), [
  [false, false, true, 2.5, undefined], [false, true, false, NaN, NaN], [false, false, false, Infinity, undefined],
  [false, false, false, "1", undefined], [true, false, true, 1e300, undefined], [true, false, true, -1, -1],
]);

const remainders = x => [x % 1, x % 2147483648, x % 1000000007, x % 0.5];
for (let i = 0; i < 12; i++) assertEqual(remainders(2.75), [0.75, 2.75, 2.75, 0.25]);
assertEqual([-4, -0, -5e-324, 2 ** 62 + 1024, -(2 ** 63), Infinity].map(remainders), [
  [-0, -4, -4, -0], [-0, -0, -0, -0], Array(4).fill(-5e-324), [0, 1024, Number((2n ** 62n + 1024n) % 1000000007n), 0],
  [-0, -0, -Number(2n ** 63n % 1000000007n), -0], [NaN, NaN, NaN, NaN],
]);
