const apply = (operator, a, b) => new Function("a", "b", `return a ${operator} b`)(a, b);
for (const [a, operator, b, expected] of [
  [2147483647, "+", 1, 2147483648],
  [-2147483648, "-", 1, -2147483649],
  [0, "*", -1, -0],
  [65536, "*", 65536, 4294967296],
  [0, "/", -5, -0],
  [-2147483648, "/", -1, 2147483648],
  [-4, "%", 2, -0],
  [-2147483648, "%", -1, -0],
  [5, "%", 0, NaN],
  [2 ** 53, "%", 10, 2],
  [1, "**", Infinity, NaN],
  [-1, ">>>", 0, 4294967295],
  [-1, ">>>", 32, 4294967295],
  [1, "<<", 31, -2147483648],
  [2 ** 64 + 2 ** 12, "|", 0, 4096],
  ["3", "*", "4", 12],
  [null, "+", 1, 1],
  [[], "+", {}, "[object Object]"],
  ["10", "<", "9", true],
  ["10", "<", 9, false],
  [NaN, ">=", NaN, false],
  [1n, "==", "1", true],
  [0.5 * 2, "===", 1, true],
  [null, "==", 0, false],
]) {
  assertEqual(apply(operator, a, b), expected);
}
let largest = 2147483647, zero = 0, smallest = -2147483648;
assertEqual(++largest, 2147483648);
assertEqual(-zero, -0);
assertEqual(-smallest, 2147483648);

// A fraction in the dividend survives a whole divisor exactly.
assertEqual([[7.25, 2], [0.1, 1], [2 ** 51 + 0.5, 3], [5.5, 5], [10, 5]].map(([a, b]) => a % b), [1.25, 0.1, 2.5, 0.5, 0]);
