function fillAndRead(keys) {
  const map = new Map();
  let sum = 0;
  for (let index = 0; index < keys.length; index++) map.set(keys[index], index);
  for (let index = 0; index < keys.length; index++) sum += map.get(keys[index]);
  return sum;
}
const pairs = (size) => new Map(range(size, (n) => [n, n]));

benchWhole("Map of numbers", (size) => range(size, scrambled), fillAndRead);
benchWhole("Map of strings", words, fillAndRead);
benchWhole("Map of objects", records, fillAndRead);
benchWhole("Map as a queue", pairs, (map, size) => {
  for (let key = 0; key < size; key++) if (map.delete(key)) map.set(key, key);
  return map.size;
});
benchWhole("iterate", pairs, (map) => {
  let sum = 0;
  for (const [key, value] of map) sum += key + value;
  map.forEach((value) => (sum += value));
  return sum;
});
benchWhole("copy", pairs, (map) => new Map(map).size + [...map.keys()].length);
benchWhole("Set", words, (list) => [...new Set(list)].length);
benchWhole("Set algebra", (size) => [new Set(range(size)), new Set(range(size, (n) => n * 2))], ([a, b]) =>
  a.union(b).size + a.intersection(b).size + a.difference(b).size);
benchEach("small", range, (n) => new Set().add(n).add(1).size + new Map().set(n, 1).size);
benchWhole("WeakMap", records, (keys) => {
  const map = new WeakMap();
  for (const key of keys) map.set(key, 1);
  return keys.filter((key) => map.has(key)).length;
});
benchWhole("groupBy", words, (list) => Map.groupBy(list, (word) => word[0]).size);
