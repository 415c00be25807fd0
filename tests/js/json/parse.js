assertEqual(JSON.parse(' [1, -0, 1.5e2, 0.1, 4294967296, "a\\n\\u00e9\\ud83d", true, null, {}, []] '),
  [1, -0, 150, 0.1, 4294967296, "a\né\ud83d", true, null, {}, []]);
assertEqual(JSON.parse('{"ключ": "значение"}'), { ключ: "значение" });

// A remembered shape must not be taken for objects that only begin like it.
const rows = [{ name: 1, b: 2 }, { name: 1, b: 2, c: 3 }, { name: 1 }, { name: 1, bb: 2 }, { named: 1, b: 2 }];
assertEqual(JSON.parse(JSON.stringify([...rows, ...rows])), [...rows, ...rows]);
assertEqual(Object.entries(JSON.parse('[{"abc":1,"d":2},{"abc":3,"abc":4}]')[1]), [["abc", 4]]);
assertEqual(JSON.parse('[{"abc\\\\n":1},{"abc\\n":2}]'), [{ "abc\\n": 1 }, { "abc\n": 2 }]);
assertThrows(SyntaxError, () => JSON.parse('[{"abc\\"d":1},{"abc"d":2}]'));

assertEqual(Object.keys(JSON.parse('{"b":1,"2":2,"a":3,"1":4}')), ["1", "2", "b", "a"]);
const shadowing = JSON.parse('{"__proto__": 1}');
assert(Object.hasOwn(shadowing, "__proto__") && Object.getPrototypeOf(shadowing) === Object.prototype);
const wide = Object.fromEntries(Array.from({ length: 200 }, (_, i) => ["key" + i, Array(i % 40).fill(i)]));
assertEqual(JSON.parse(JSON.stringify(wide)), wide);

for (const [text, message] of [
  ["", "Unexpected end of JSON input"],
  ["[1,]", `Unexpected token ']', "[1,]" is not valid JSON`],
  ["{a:1}", "Expected property name or '}' in JSON at position 1"],
  ['{"a":1,}', "Expected double-quoted property name"],
  ['{"a" 1}', "Expected ':' after property name"],
  ["[1\n 2]", "position 4 (line 2 column 2)"],
  ['"a', "Unterminated string"],
  ['"\t"', "Bad control character"],
  ['"\\x"', "Bad escaped character"],
  ['"\\u12"', "Bad Unicode escape"],
  ["01", "Unexpected number"],
  ["-", "No number after minus sign"],
  ["1.", "Unterminated fractional number"],
  ["1e+", "Exponent part is missing a number"],
  ["1 1", "Unexpected non-whitespace character after JSON"],
]) assertThrows(SyntaxError, () => JSON.parse(text), message);
assertThrows(RangeError, () => JSON.parse("[".repeat(1e6)));
