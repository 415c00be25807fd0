// `builtins` maps a name to each function that the language defines, with the object that holds it.
// A getter or setter is named "get …" or "set …". Those of module.wat are there too, and call `duringWasm`.
var duringWasm;
const builtins = (function () {
  const found = new Map();
  const visited = new Set();
  const isNative = (value) => Function.prototype.toString.call(value).includes("[native code]");

  function visit(value, name, holder) {
    if (Object(value) !== value || visited.has(value)) return;
    visited.add(value);
    if (typeof value === "function") {
      if (!isNative(value)) return;
      found.set(name, { callee: value, holder });
    }
    for (const key of Reflect.ownKeys(value)) {
      const { value: member, get, set } = Reflect.getOwnPropertyDescriptor(value, key);
      const path = `${name}.${typeof key === "symbol" ? key.description : key}`;
      visit(member, path, value);
      visit(get, `get ${path}`, value);
      visit(set, `set ${path}`, value);
    }
  }

  const prototypeOf = Object.getPrototypeOf;
  visit(prototypeOf(Int8Array), "TypedArray");
  const names = Object.getOwnPropertyNames(globalThis);
  for (const name of names.slice(0, names.indexOf("console"))) {
    if (name !== "globalThis") visit(globalThis[name], name);
  }
  const instances = {
    GeneratorFunction: function* () {},
    AsyncFunction: async function () {},
    AsyncGeneratorFunction: async function* () {},
    AsyncIterator: prototypeOf(async function* () {}).prototype,
    ArrayIterator: [].keys(),
    MapIterator: new Map().keys(),
    SetIterator: new Set().keys(),
    StringIterator: ""[Symbol.iterator](),
    RegExpIterator: "".matchAll(/x/g),
    IntlSegments: new Intl.Segmenter().segment(""),
    IteratorHelper: [].keys().drop(0),
    IteratorWrapper: Iterator.from({ next() {} }),
  };
  for (const [name, instance] of Object.entries(instances)) visit(prototypeOf(instance), name);
  if (wasmBytes) {
    const env = { callback: (value) => duringWasm(value) };
    visit(new WebAssembly.Instance(new WebAssembly.Module(wasmBytes), { env }).exports, "WebAssembly exports");
  }
  return found;
})();
