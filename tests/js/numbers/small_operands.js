// The short ways for booleans, integers and one digit must agree with the general ones.
const operands = [true, false, null, undefined, 0, -0, 1.5, 2 ** 31 - 1, -(2 ** 31)];
for (const a of operands) {
  for (const b of operands) {
    assertEqual([a + b, a - b, a * b, a | b], [+a + +b, +a - +b, +a * +b, +a | +b]);
    assertEqual(a + "" + b, String(a).concat(b));
  }
}

assertEqual(["0", "7", "007", "4294967294", "4294967295", "99999999999", "1e3", "12 "].map(Number), [0, 7, 7, 2 ** 32 - 2, 2 ** 32 - 1, 1e11 - 1, 1000, 12]);
for (const n of [0, 35, 36, 255, 2 ** 32, 2 ** 53 - 1]) {
  for (const radix of [2, 7, 16, 36]) assertEqual(n.toString(radix), BigInt(n).toString(radix));
}
assertEqual((-0).toString(2), "0");

for (const bits of [1, 7, 32, 63, 64]) {
  const modulus = 1n << BigInt(bits);
  for (const n of [0n, 1n, modulus / 2n, modulus - 1n, modulus, 3n ** 90n].flatMap((n) => [n, -n])) {
    const unsigned = ((n % modulus) + modulus) % modulus;
    assertEqual([BigInt.asUintN(bits, n), BigInt.asIntN(bits, n)], [unsigned, unsigned < modulus / 2n ? unsigned : unsigned - modulus]);
  }
}
