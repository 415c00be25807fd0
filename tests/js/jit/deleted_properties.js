// Records that all lose the same property go on sharing a shape.
for (const key of ["a", "c", "f", "g"]) {
  for (let turn = 0; turn < 40; turn++) {
    const record = { a: 1, b: 2, c: 3 };
    Object.defineProperty(record, "d", { get: () => 4, enumerable: true, configurable: true });
    record[0] = "zero";
    Object.assign(record, { e: 5, f: 6, g: 7 });
    const expected = Object.entries(record).filter(([name]) => name !== key), seen = [];
    for (const name in record) {
      if (name === "0") delete record[key];
      seen.push([name, record[name]]);
    }
    assertEqual(seen.join(), expected.join());
    assertEqual(key in record, false);
    record[key] = 8;
    assertEqual(Object.entries(record).join(), [...expected, [key, 8]].join());
  }
}
