// A copy of an object with very many keys, or with deletions, has a table of its own.
for (const size of [3, 100, 700]) {
  const table = {};
  for (let index = 0; index < size; index++) table[`key${index}`] = { index };
  delete table.key1;
  const read = (object) => object.key2;
  for (let turn = 0; turn < 20; turn++) read(table);
  const entries = Object.entries(table), copy = { ...table }, other = { ...table, key0: 0, key1: 1 };
  assertEqual(Object.entries(copy), entries);
  assert(read(copy) === table.key2);
  delete copy.key2;
  copy.added = 1;
  table.later = 2;
  assertEqual([read(copy), copy.later, table.added, other.added, other.later], Array(5).fill(undefined));
  assertEqual(Object.entries(table), [...entries, ["later", 2]]);
  assertEqual(Object.keys(other), [...entries.map(([key]) => key), "key1"]);
  assertEqual([other.key0, table.key0.index], [0, 0]);
}

class Tagged extends function (object) { return object; } {
  #tag;
  static has = (object) => #tag in object;
}
const tagged = { a: 1, b: 2 };
delete tagged.a;
new Tagged(tagged);
assert(!Tagged.has({ ...tagged }));

// JSON reads a table straight from its slots only while no toJSON has changed it.
const changes = [
  (table) => delete table.key70,
  (table) => Object.keys(table).slice(0, 69).forEach((key) => delete table[key]),
  (table) => Object.defineProperty(table, "key70", { get: () => "got" }),
  (table) => (table.key70 = "set", table.added = 1),
];
for (const change of changes) {
  const make = () => {
    const table = Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`key${index}`, index]));
    table.key5 = { toJSON: () => (change(table), Object.keys(table), 5) };
    return table;
  };
  assertEqual(JSON.stringify(make()), JSON.stringify(new Proxy(make(), {})));
}
