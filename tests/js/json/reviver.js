const visited = [];
const revived = JSON.parse('{"a": [1.0, "x\\n"], "b": 12345678901234567890, "c": 0}', (key, value, { source }) => {
  visited.push([key, source]);
  return key === "b" ? BigInt(source) : key === "c" ? undefined : value;
});
assertEqual(revived, { a: [1, "x\n"], b: 12345678901234567890n });
assertEqual(visited,
  [["0", "1.0"], ["1", '"x\\n"'], ["a", undefined], ["b", "12345678901234567890"], ["c", "0"], ["", undefined]]);

// A value that the reviver has replaced has no source text.
const sources = [];
JSON.parse("[1, 2]", function (key, value) {
  if (key === "0") this[1] = 3;
  sources.push(arguments[2].source);
  return value;
});
assertEqual(sources, ["1", undefined, undefined]);
assertEqual(JSON.parse('{"a": 1, "a": 2.0}', (key, value, ...rest) => rest[0].source ?? value), { a: "2.0" });
assertEqual(JSON.parse("[1, [2]]", (key, value) => typeof value === "number" ? value * 2 : value), [2, [4]]);

const raw = JSON.rawJSON("1e1000");
assert(JSON.isRawJSON(raw) && !JSON.isRawJSON({ rawJSON: "1" }) && Object.isFrozen(raw));
assertEqual(JSON.stringify({ raw }), '{"raw":1e1000}');
for (const text of ["", " 1", "1\n", "[]", "{}"]) assertThrows(SyntaxError, () => JSON.rawJSON(text));
