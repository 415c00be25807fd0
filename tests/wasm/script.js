// The JavaScript side of script.py. Values cross as text: integers in decimal, references as "null" or a number.

const instances = new Map();
const hostValues = new Map();
const registry = {
  spectest: {
    global_i32: 666,
    global_i64: 666n,
    global_f32: 666.6,
    global_f64: 666.6,
    table: new WebAssembly.Table({ element: "anyfunc", initial: 10, maximum: 20 }),
    memory: new WebAssembly.Memory({ initial: 1, maximum: 2 }),
  },
};
for (const suffix of ["", "_i32", "_i64", "_f32", "_f64", "_i32_f32", "_f64_f64"]) {
  registry.spectest[`print${suffix}`] = () => {};
}
const imports = new Proxy(registry, { get: (target, name) => target[name] ?? {} });

function compile(bytes) {
  new WebAssembly.Module(bytes);
}

function instantiate(bytes, ...names) {
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports);
  for (const name of names) instances.set(name, exports);
}

function register(name, as) {
  registry[as] = instances.get(name);
}

function exported(instance, field) {
  return instances.get(instance)[field];
}

function adapted(target, bytes) {
  return new WebAssembly.Instance(new WebAssembly.Module(bytes), { "": { "": target } }).exports[""];
}

function fromText(type, text) {
  if (text === "null") return null;
  if (type === "externref") {
    if (!hostValues.has(text)) hostValues.set(text, { toString: () => text });
    return hostValues.get(text);
  }
  return type === "i64" ? BigInt(text) : Number(text);
}

function toText(value) {
  if (typeof value === "bigint") return BigInt.asUintN(64, value).toString();
  return typeof value === "number" ? String(value >>> 0) : String(value);
}

function invoke(target, values) {
  const result = target(...JSON.parse(values).map(([type, text]) => fromText(type, text)));
  return (result === undefined ? [] : Array.isArray(result) ? result : [result]).map(toText).join(" ");
}

function readGlobal(variable, type) {
  const array = { f32: Float32Array, f64: Float64Array }[type];
  if (!array) return toText(variable.value);
  return toText(new (type === "f32" ? Uint32Array : BigUint64Array)(array.of(variable.value).buffer)[0]);
}
