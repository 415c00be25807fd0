// Handlers that have caught something are compiled, whether the exception comes from a call, a throw or an inlined one.
function check(x) { if (x % 3 === 0) throw x; return x; }
function tally(values) {
  let good = 0, bad = "", always = 0;
  for (const value of values) {
    const before = { good };
    try {
      try {
        before.good++;
        good += check(value.n) + JSON.parse(value.text ?? "0");
      } finally {
        always++;
      }
    } catch (error) {
      if (error === 9) throw new RangeError(bad);
      bad += `${error.name ?? error}@${before.good} `;
    }
  }
  return [good, bad, always];
}
for (let round = 0; round < 12; round++) {
  assertEqual(tally([{ n: 1 }, { n: 3 }, { n: 2, text: "4" }]), [7, "3@2 ", 3]);
  if (round < 4) continue;
  assertEqual(tally([null, { n: 1, text: "{" }, { n: 0.5 }]), [0.5, "TypeError@1 SyntaxError@1 ", 3]);
  assertThrows(RangeError, () => tally([{ n: 6 }, { n: 9 }]), "6@1");
}

function deepest(n) { try { return deepest(n + 1); } catch (error) { return error instanceof RangeError && n; } }
for (let round = 0; round < 3; round++) assert(deepest(0) > 100);
