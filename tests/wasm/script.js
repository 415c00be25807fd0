// The JavaScript side of script.py. Values cross as text: integers in decimal, floats as their bits.

const modules = new Map();
const instances = new Map();
const hostValues = new Map();
const registry = {
  spectest: {
    global_i32: 666,
    global_i64: 666n,
    global_f32: 666.6,
    global_f64: 666.6,
    table: new WebAssembly.Table({ element: "anyfunc", initial: 10, maximum: 20 }),
    table64: new WebAssembly.Table({ element: "anyfunc", address: "i64", initial: 10n, maximum: 20n }),
    memory: new WebAssembly.Memory({ initial: 1, maximum: 2 }),
  },
};
for (const suffix of ["", "_i32", "_i64", "_f32", "_f64", "_i32_f32", "_f64_f64"]) {
  registry.spectest[`print${suffix}`] = () => {};
}
const imports = new Proxy(registry, { get: (target, name) => target[name] ?? {} });

function compile(bytes, name) {
  return modules.set(name, new WebAssembly.Module(bytes)).get(name);
}

function defined(name) {
  return modules.get(name);
}

function instantiate(module, ...names) {
  const { exports } = new WebAssembly.Instance(module, imports);
  for (const name of names) instances.set(name, exports);
}

function register(name, as) {
  registry[as] = instances.get(name);
}

function exported(instance, field) {
  return instances.get(instance)[field];
}

function adapted(target, bytes) {
  try {
    return new WebAssembly.Instance(new WebAssembly.Module(bytes), { "": { "": target } }).exports[""];
  } catch (error) {
    if (!(error instanceof WebAssembly.LinkError)) throw error;
  }
}

function fromText(type, text) {
  if (text === "null") return null;
  if (type === "externref") {
    if (!hostValues.has(text)) hostValues.set(text, { text });
    return hostValues.get(text);
  }
  if (type === "f32") return new Float32Array(Uint32Array.of(text).buffer)[0];
  if (type === "f64") return new Float64Array(BigUint64Array.of(text).buffer)[0];
  return type === "i64" ? BigInt(text) : Number(text);
}

function referenceText(value) {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value === "number" ? "i31" : "func";
  if ("text" in value) return `host:${value.text}`;
  return exported("classifier", "isArray")(value) ? "array" : "struct";
}

function toText(value, type) {
  if (type === "externref") return referenceText(value);
  if (type === "f32") return String(new Uint32Array(Float32Array.of(value).buffer)[0]);
  if (type === "f64") return String(new BigUint64Array(Float64Array.of(value).buffer)[0]);
  return String(type === "i64" ? BigInt.asUintN(64, value) : type === "i32" ? value >>> 0 : typeof value);
}

function invoke(target, description) {
  const [values, types] = JSON.parse(description);
  let result;
  try {
    result = target(...values.map(([type, text]) => fromText(type, text)));
  } catch (error) {
    throw error instanceof WebAssembly.Exception ? Object.assign(new Error(), { name: "Exception" }) : error;
  }
  const results = result === undefined ? [] : Array.isArray(result) ? result : [result];
  return results.map((value, index) => toText(value, types[index])).join(" ");
}
