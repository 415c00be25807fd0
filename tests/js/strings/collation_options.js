const sorted = (texts, options) => texts.sort((a, b) => a.localeCompare(b, undefined, options));
assertEqual(sorted(["a9", "a10", "a100", "a19"]), ["a10", "a100", "a19", "a9"]);
assertEqual(
  sorted(["a10", "ab", "a9", "a100", "a19", "a-", "a", "a9b2", "a9b10", "2"], { numeric: true }),
  ["2", "a", "a-", "a9", "a9b2", "a9b10", "a10", "a19", "a100", "ab"],
);
assertEqual("v007".localeCompare("v7", "en", { numeric: true }), 0);
assertEqual("10".localeCompare("109", "en", { numeric: true }), -1);
const orders = { base: [0, 0], accent: [-1, 0], case: [0, -1], variant: [-1, -1] };
for (const [sensitivity, expected] of Object.entries(orders)) {
  assertEqual(["á", "A"].map((other) => "a".localeCompare(other, "en", { sensitivity })), expected);
}
assertThrows(RangeError, () => "a".localeCompare("b", "en", { sensitivity: "loud" }), "sensitivity");
