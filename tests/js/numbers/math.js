assertEqual([0.5, -0.5, 0.49999999999999994, -2.5, 2 ** 52 + 1].map(Math.round), [1, -0, 0, -2, 2 ** 52 + 1]);
assertEqual([-0, -0.5, 2147483647.5].map(Math.floor), [-0, -1, 2147483647]);
assertEqual(Math.abs(-2147483648), 2147483648);
assertEqual([Math.max(), Math.max(-0, 0), Math.min(0, -0), Math.max(1, NaN, 2), Math.min(3, "2")],
  [-Infinity, 0, -0, NaN, 2]);
assertEqual([Math.imul(0xffffffff, 5), Math.clz32(0), Math.clz32(-1), Math.sign(-0)], [-5, 32, 0, -0]);
assertEqual([Math.pow(1, Infinity), Math.pow(NaN, 0)], [NaN, 1]);
for (let root = -200; root <= 200; root++) assertEqual(Math.cbrt(root * root * root), root);

assertEqual([Math.hypot(), Math.hypot(1, 2, 2), Math.hypot(NaN, Infinity), Math.hypot(1, NaN)], [0, 3, Infinity, NaN]);
assertEqual(Math.hypot("3", { valueOf: () => -4 }, null), 5);
for (const scale of [2 ** -1070, 2 ** -500, 2 ** 500, 2 ** 1020]) assertEqual(Math.hypot(3 * scale, 4 * scale), 5 * scale);

assertEqual([65519.99, 65520, 2 ** -25, 2 ** -25 * 1.001, 1 + 2 ** -11, 1 + 3 * 2 ** -11].map(Math.f16round),
  [65504, Infinity, 0, 2 ** -24, 1, 1 + 2 ** -9]);

assertEqual(Math.sumPrecise([1e308, 1e308, 0.1, -1e308, -1e308]), 0.1);
assertEqual(Math.sumPrecise([2 ** 53, 1, 5e-324]), 2 ** 53 + 2);
assertEqual([[], [-0], [1, -1], [Infinity, -Infinity], [1e308, 1e308]].map(Math.sumPrecise), [-0, -0, 0, NaN, Infinity]);
assertThrows(TypeError, () => Math.sumPrecise([1, "2"]));

const samples = new Set(Array.from({ length: 100 }, Math.random));
assert(samples.size === 100 && [...samples].every(x => x >= 0 && x < 1));
