const buffer = new ArrayBuffer(8);
const original = {
  sparse: [1, , 3],
  date: new Date(5),
  pattern: /a/gi,
  map: new Map([[{}, new Set([1n])]]),
  views: [new Uint16Array(buffer, 2, 1), new DataView(buffer)],
  error: new RangeError("no", { cause: 1 }),
  boxed: Object("s"),
  instance: new (class { own = 1; })(),
  ["__proto__"]: 1,
};
original.self = original;
const copy = structuredClone(original);

assert(copy !== original && copy.self === copy && !(1 in copy.sparse) && Object.hasOwn(copy, "__proto__"));
assertEqual([+copy.date, `${copy.pattern}`, `${copy.boxed}`, copy.instance], [5, "/a/gi", "s", { own: 1 }]);
assertEqual([...[...copy.map.values()][0]], [1n]);
assert(copy.views[0].buffer === copy.views[1].buffer && copy.views[0].buffer !== buffer);
assert(copy.error instanceof RangeError);
assertEqual([copy.error.message, copy.error.cause, copy.error.stack], ["no", 1, original.error.stack]);

for (const value of [() => {}, Symbol(), new WeakMap(), Promise.resolve(), new Proxy({}, {})]) {
  assertThrows(DOMException, () => structuredClone([value]));
}
assertEqual(structuredClone(buffer, { transfer: [buffer] }).byteLength, 8);
assert(buffer.detached);
