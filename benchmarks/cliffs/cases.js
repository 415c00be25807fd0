function benchLoop(name, count, make, step) {
  benchWhole(name, make, (input) => {
    let sum = 0;
    for (let index = 0; index < count; index++) sum += step(input, index);
    return sum;
  });
}
const vocabulary = (size) => range(size, (n) => (scrambled(n) * 7919 + 36 ** 4).toString(36));
const longPattern = () => vocabulary(700).join("|");
const sumOf = (list) => {
  let sum = 0;
  for (let index = 0; index < list.length; index++) sum += list[index];
  return sum;
};

benchLoop("one long pattern again", 1e5, longPattern, (source) => +new RegExp(source).test("-"));
benchLoop("its source", 3e6, () => new RegExp(longPattern()), (pattern) => pattern.source.length);
benchWhole("a list of 10,000 words", () => [vocabulary(1e4), vocabulary(1e5).join(" ")], ([list, text]) => text.match(new RegExp(`\\b(?:${list.join("|")})\\b`, "gi")).length);
benchLoop("a resizable buffer", 2000, () => new Int32Array(new ArrayBuffer(4e4, { maxByteLength: 1e5 })).fill(1), sumOf);
benchLoop("three kinds of typed array", 2000, () => [Int8Array, Int32Array, Float64Array].map((Kind) => new Kind(1e4).fill(1)), (lists, n) => sumOf(lists[n % 3]));
benchWhole("a 64-bit hash", () => 0xcbf29ce484222325n, (hash) => {
  for (let index = 0; index < 3e6; index++) hash = BigInt.asUintN(64, (hash ^ BigInt(index & 255)) * 0x100000001b3n);
  return hash;
});
const hugeNumbers = () => [(1n << 10000000n) / 1000003n, (1n << 10000000n) / 999983n, (1n << 20000000n) / 99991n];
benchWhole("multiplying 10 Mbit", hugeNumbers, ([a, b]) => (a * b) % 1000000007n);
benchWhole("dividing by 10 Mbit", hugeNumbers, ([a, , c]) => (c / a) % 1000000007n);
benchLoop("for-in", 2e6, () => records(8), (list, n) => {
  let count = 0;
  for (const key in list[n & 7]) if (list[n & 7][key]) count++;
  return count;
});
const switchOver = (list) => [list, new Function("word", `switch (word) { ${list.map((word, n) => `case "${word}": return ${n};`).join("")} }`)];
benchLoop("a switch over 1,000 strings", 3e5, () => switchOver(vocabulary(1000)), ([list, choose], n) => choose(list[n % 1000]));
benchWhole("ten million appends", () => WORDS, (list) => {
  let text = "";
  for (let index = 0; index < 1e7; index++) text += list[index & 15];
  return text.charCodeAt(text.length >> 1);
});
benchLoop("the same source again", 200, () => range(2000, (n) => `function f${n}(a) { return a + ${n} }`).join("\n") + "; f7(1)", (source) => (0, eval)(source));
