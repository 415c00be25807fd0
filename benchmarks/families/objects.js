const dictionary = (size) => Object.fromEntries(range(size, (n) => [`key${n}`, n]));

benchEach("literal", range, (n) => ({ x: n, y: { z: n }, list: [n] }).y.z);
benchEach("keys", records, (record) => Object.keys(record).length + Object.values(record).length);
benchEach("entries", records, (record) => Object.fromEntries(Object.entries(record)).id);
benchEach("assign", records, (record) => Object.assign({}, record, { extra: 1 }).id);
benchEach("for-in", records, (record) => {
  let count = 0;
  for (const key in record) if (Object.hasOwn(record, key) && record[key]) count++;
  return count;
});
benchWhole("as a table", words, (list) => {
  const counts = {};
  for (const word of list) counts[word] = (counts[word] ?? 0) + 1;
  return Object.keys(counts).length;
});
benchWhole("large for-in", dictionary, (table) => {
  let sum = 0;
  for (const key in table) sum += table[key];
  return sum;
});
benchEach("delete", range, (n) => {
  const point = { x: n, y: 1, z: 2 };
  delete point.y;
  return "y" in point;
});
benchEach("create", records, (record) => Object.create(record).id);
benchEach("defineProperty", range, (n) => Object.defineProperty({}, "a", { value: n, enumerable: true }).a);
benchEach("descriptor", records, (record) => Object.getOwnPropertyDescriptor(record, "id").value);
benchEach("freeze", range, (n) => Object.freeze({ a: n, b: 1 }).a);
benchEach("toString", records, (record) => Object.prototype.toString.call(record.tags).length);
benchEach("symbols", range, (n) => {
  const key = Symbol("key");
  return { [key]: n }[key];
});
benchEach("Proxy", (size) => records(size).map((record) => new Proxy(record, { get: Reflect.get, set: () => true })), (proxy) =>
  (proxy.other = proxy.id));
