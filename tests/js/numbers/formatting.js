// Number::toString switches to exponents at the stated sizes.
assertEqual([1e21, 1e20, 1e-6, 1e-7, -1.5e-9, 5e-324, -0].map(String),
  ["1e+21", "100000000000000000000", "0.000001", "1e-7", "-1.5e-9", "5e-324", "0"]);
assertEqual(String(2 ** 63), "9223372036854776000");

// Exact ties round away from zero; what only looks like a tie does not.
assertEqual([0.5, 1.5, 2.5, -2.5].map(x => x.toFixed(0)), ["1", "2", "3", "-3"]);
assertEqual([0.125, 1.005, 1.255, -0.001].map(x => x.toFixed(2)), ["0.13", "1.00", "1.25", "-0.00"]);
assertEqual([25, 0.25, 1.45, 9.5].map(x => x.toPrecision(1)), ["3e+1", "0.3", "1", "1e+1"]);
assertEqual((1.45).toPrecision(2), "1.4");
assertEqual((0).toPrecision(3), "0.00");
assertEqual((0.1).toPrecision(25), "0.1000000000000000055511151");
assertEqual((1e21).toFixed(2), "1e+21");
assertEqual([(1250).toExponential(1), (1250).toExponential(), (0).toExponential(2)], ["1.3e+3", "1.25e+3", "0.00e+0"]);
assertThrows(RangeError, () => (1).toFixed(101), "toFixed() digits argument must be between 0 and 100");
assertThrows(RangeError, () => (1).toPrecision(0));
assertEqual(NaN.toPrecision(0), "NaN");

assertEqual([(255.5).toString(16), (-35).toString(36), (0.1).toString(3).slice(0, 10)], ["ff.8", "-z", "0.00220022"]);
assertEqual(Number.MIN_VALUE.toString(2), "0." + "0".repeat(1073) + "1");
assertEqual((2 ** 1023).toString(2), "1" + "0".repeat(1023));
assertThrows(RangeError, () => (1).toString(37), "radix");

assertEqual([1234567.891, -1000, 999.9996, 1.0005, 1e-9, 1e21, -Infinity].map(x => x.toLocaleString()),
  ["1,234,567.891", "-1,000", "1,000", "1.001", "0", "1,000,000,000,000,000,000,000", "-∞"]);
assertEqual((1234.5).toLocaleString("en-US", { minimumFractionDigits: 2 }), "1,234.50");
assertEqual((1234.5).toLocaleString("en-US", { maximumFractionDigits: 0, useGrouping: false }), "1235");
assertEqual((0.256).toLocaleString("en-US", { style: "percent" }), "26%");
assertEqual(["USD", "JPY", "CHF"].map(currency => (-1234.5).toLocaleString("en-US", { style: "currency", currency })),
  ["-$1,234.50", "-¥1,235", "-CHF\u00a01,234.50"]);
assertThrows(RangeError, () => (1).toLocaleString("en-US", { minimumFractionDigits: 3, maximumFractionDigits: 2 }));
