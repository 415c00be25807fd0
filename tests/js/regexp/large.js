// Loops keep their choices on a stack that grows, and deep nesting is an error rather than a crash.
const long = "ab".repeat(3000);
assertEqual(/^(?:(a)|b)*?(?:a|b)$/.exec(long)[1], "a");
assertEqual(/^(a|ab|b)*c/.exec("b".repeat(5000)), null);
assertThrows(RangeError, () => new RegExp("(?:".repeat(500000)));
assertThrows(RangeError, () => new RegExp("[".repeat(500000), "v"));
assertThrows(SyntaxError, () => new RegExp("()".repeat(70000)), "Too many captures");
assert(!/a{99999999999999999999}/.test(long));
assert(new RegExp(long).test(`x${long}`));
