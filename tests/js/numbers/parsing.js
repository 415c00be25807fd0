assertEqual(["", " \n", " 12\ufeff", "-0", "+.5e1", "5.", "0x1F", "0o17", "0B11", "-Infinity"].map(Number),
  [0, 0, 12, -0, 5, 5, 31, 15, 3, -Infinity]);
for (const text of [".", "1e", "1_000", "-0x1", "0x", "infinity", "1 2", "1n", "+", "١"]) assertEqual(Number(text), NaN);

// A digit far beyond the precision still breaks a tie.
assertEqual(Number("9007199254740993"), 2 ** 53);
assertEqual(Number("9007199254740993." + "0".repeat(2000) + "1"), 2 ** 53 + 2);
assertEqual(Number("0x20000000000001" + "0".repeat(20) + "1"), (2 ** 53 + 2) * 16 ** 21);
assertEqual(Number("0." + "0".repeat(20000) + "1e20001"), 1);
assertEqual(["1e400", "1e-400", "1e99999999999999999999", "2.4703282292062328e-324"].map(Number),
  [Infinity, 0, Infinity, 5e-324]);

assertEqual(["1.5px", "1e", "1e+2x", "-.5.5", "Infinityx", "x", "0x10"].map(x => parseFloat(x)),
  [1.5, 1, 100, -0.5, Infinity, NaN, 0]);
assertEqual([" 42px", "-0", "0x1f", "0b1", "", 1e21, 5e-7, -3.9].map(x => parseInt(x)), [42, -0, 31, 0, NaN, 1, 5, -3]);
assertEqual([parseInt("z", 36), parseInt("0x10", 10), parseInt("12", 2), parseInt("1", 1)], [35, 0, 1, NaN]);
assertEqual(parseFloat(-0), 0);
assert(Number.parseInt === parseInt && Number.parseFloat === parseFloat);

assert(isNaN("x") && !Number.isNaN("x") && isFinite("1") && !Number.isFinite("1"));
assert(Number.isInteger(1e300) && !Number.isSafeInteger(2 ** 53) && Number.isSafeInteger(1 - 2 ** 53));
