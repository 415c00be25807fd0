// Loops over typed arrays, which do many turns at once, against the same loops over proxies of those arrays.
const BODIES = [
  "for (let i = 0; i < n; i++) out[i] = a[i] * 3 + b[i] - 1",
  "for (let i = 0; i <= n - 2; i++) out[i + 1] = a[i] + out[i]",
  "for (let i = n - 1; i >= 0; i--) out[i] = a[n - 1 - i] * 1e9 + 0.5",
  "for (let i = 0; i + 2 < n; i += 3) { const sum = a[i] + a[i + 2]; out[i] = sum; out[i + 1] = sum >> 1 }",
  "for (let i = 0; i < n; i++) if (a[i] > 2) out[i] = Math.round(b[i] / 2)",
  "for (let i = 0; i < n; i++) out[i] = (i > 0 ? a[i - 1] : 0) + (i + 1 < n ? a[i + 1] : 0)",
  "for (let i = 0, j = 1; i < n >> 1; i++, j += 2) total = (total + a[j] * 2 ^ b[i << 1]) | 0",
  "for (let i = 0; i < n; i++) total = Math.max(total, a[i] - b[i])",
  "for (let i = 0; i < n; i++) out[i] = Math.min(a[i] * n + b[i], 9e4) % 251",
  "for (let i = 1; i < n; i++) out[i] = Math.max(a[i - 1] * (n - 68), b[i])",
  "for (let i = 0; i < n - 1; i += 2) { out[i] = Math.floor(a[i] / 2) + 1; out[i + 1] = -1 - b[i + 1] * out[i] }",
];
const SPECIAL = [NaN, -0, Infinity, -2147483648, 2147483647, 4294967295.5, 254.5, -1e20, 0.49999999999999994];

for (const [number, body] of BODIES.entries()) {
  for (const Type of [[Int32Array, Float64Array], [Uint8ClampedArray, Float32Array], [Int16Array, Uint32Array]][number % 3]) {
    const make = () => Function("out", "a", "b", "n", `let total = 0; ${body}; return total`);
    const fast = make(), slow = make();
    const filled = (length, odd) => Type.from({ length }, (_, i) => (odd && i % 5 === 4 ? SPECIAL[i % 9] : (i * 7) % 23));
    const OPERANDS = [
      ...Array(3).fill(() => [filled(70), filled(70), filled(70), 70]),
      () => { const all = filled(90); return [all.subarray(3), all, all.subarray(5), 80]; },
      () => { const all = filled(70); return [all, all, all, 70]; },
      () => [filled(70), filled(70, true), filled(70, true), 70],
      () => [filled(50), filled(70), filled(70), 70],
      () => [filled(70), filled(40), filled(70), 70],
    ];
    for (const operands of OPERANDS) {
      const given = operands(), plain = operands();
      const expected = slow(...plain.slice(0, 3).map(view => new Proxy(view, { set: (to, key, value) => ((to[key] = value), true) })), plain[3]);
      assertEqual([body, Type.name, fast(...given), [...given[0]]], [body, Type.name, expected, [...plain[0]]]);
    }
  }
}
