const word = 2n ** 64n;
assertEqual([(word - 1n) + 1n, (word - 1n) * (word - 1n), -word / 3n, -word % 3n],
  [word, 0xfffffffffffffffe0000000000000001n, -6148914691236517205n, -1n]);
assertEqual([-5n >> 1n, -1n >> 1000n, 1n << -1n, -(word + 1n) >> 64n, ~0n, -0n], [-3n, -1n, 0n, -2n, -1n, 0n]);
assertEqual([-word & (word * 3n + 5n), -word | 1n, -1n ^ word], [word * 3n, 1n - word, -word - 1n]);
assertEqual([(-2n) ** 3n, 0n ** 0n, (-1n) ** (word + 1n)], [-8n, 1n, -1n]);
assertThrows(RangeError, () => 1n / 0n, "Division by zero");
assertThrows(RangeError, () => 2n ** -1n);
assertThrows(TypeError, () => 1n >>> 0n);
for (const huge of [() => 1n << word, () => 3n ** (2n ** 31n), () => BigInt.asUintN(2 ** 40, -1n)]) {
  assertThrows(RangeError, huge);
}

assertEqual([BigInt.asIntN(8, 128n), BigInt.asIntN(64, word - 1n), BigInt.asUintN(65, -1n), BigInt.asIntN(0, 5n)],
  [-128n, -1n, 2n * word - 1n, 0n]);
assertEqual(["", " -12 ", "0xff", "0b11", true, 1e21].map(BigInt), [0n, -12n, 255n, 3n, 1n, 10n ** 21n]);
for (const text of ["1.0", "1n", "-0x1", "-", "0x", "1_0"]) assertThrows(SyntaxError, () => BigInt(text));
assertThrows(RangeError, () => BigInt(1.5), "not an integer");

assertEqual([2n ** 53n + 1n, 2n ** 53n + 3n, (2n ** 53n + 1n << 100n) + 1n, -(2n ** 1024n)].map(Number),
  [2 ** 53, 2 ** 53 + 4, (2 ** 53 + 2) * 2 ** 100, -Infinity]);
assert(2n ** 53n + 1n > 2 ** 53 && 0n > -0.5 && 1n < 1.5 && word == 2 ** 64 && !(1n < NaN) && word < Infinity);

// Long enough for Karatsuba, recursive division and conversion by halves.
const nines = 10n ** 6000n - 1n;
assertEqual(String(nines), "9".repeat(6000));
assertEqual(String(nines * nines), "9".repeat(5999) + "8" + "0".repeat(5999) + "1");
assertEqual([(nines * nines + 7n) / nines, (nines * nines + 7n) % nines], [nines, 7n]);
assertEqual(BigInt("9".repeat(6000)), nines);
assertEqual([(-word).toString(32), (-1234567n).toLocaleString()], ["-g000000000000", "-1,234,567"]);
