for (const text of ['{"a": 1,}', "{'a': 1}", '{"a": [1, 2', "", "undefined", '{"a": 01}', '{"text": "line\nbreak"}', '[1] x', "<!DOCTYPE html><html><body>Not found</body></html>"]) {
  try { JSON.parse(text); } catch (error) { console.log(`${error.name}: ${error.message}`); }
}
const parsed = JSON.parse('{"id": 12345678901234567890, "at": "2024-05-01T00:00:00Z"}', (key, value, { source }) =>
  key === "id" ? BigInt(source) : key === "at" ? new Date(value) : value);
console.log(parsed, JSON.stringify(parsed, (_, value) => (typeof value === "bigint" ? JSON.rawJSON(`${value}`) : value)));
