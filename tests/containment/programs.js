// Small programs that between them reach each subsystem. Each returns, or promises, the same text whenever it runs.
// Whatever lasts from one run to the next is declared here, so that a run that is cut short can damage it.
const nested = (depth, open, core, close) => open.repeat(depth) + core + close.repeat(depth);
const wrapped = (depth, core, wrap) => (depth ? wrapped(depth - 1, wrap(core), wrap) : core);
const range = (length) => Array.from({ length }, (_, index) => index);
const LARGE = 1100;
const kept = { map: new Map(), weak: new WeakMap(), list: [], table: {}, pattern: /(?<word>\p{L}+)\s(\d{1,3})/giu };
const imports = { env: { callback: (n) => range(3).length + n } };

function exercise({ depth, sum, around, grow, keep, divide, memory }) {
  let trap;
  try {
    divide(1, 0);
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    trap = error.message;
  }
  return [trap, depth(20), sum(LARGE * 300), around(64), grow(1) > 0, keep("held", 2n, 0.5), memory.buffer.byteLength > 0];
}

const programs = {
  source: () => eval(`
    class Shape { static #count = 0; #side; static { Shape.#count++ } constructor(side = 2) { this.#side = side }
      get area() { return this.#side ** 2 } *[Symbol.iterator]() { yield* [1, 2] } }
    outer: for (const [a, { b = \`t\${a}\`, ...rest }] of [[1, {}]]) switch (a) { case 1: try { continue outer } finally {} }
    [...new Shape(), new Shape().area, /[\\p{Lu}--[A-C]]|(?<x>y)\\k<x>/v.source, 10n ** 30n, "\\u{1F600}"]`),
  longSource: () => new Function(range(150).map((n) => `var v${n} = "s${n}" + ${n}.5;`).join("") + "return v149")(),
  nestedSource: () => eval(nested(6, "(function (a = 1) { if (a) { return [{ x: -(", "a", ") }][0].x } })()")),
  nestedPatterns: () => eval(`var ${nested(6, "[{ a: ", "z", " }]")} = ${nested(6, "[{ a: ", "7", " }]")}; z`),
  lazyFunctions() {
    const outer = (a) => function middle(b) { with ({ c: 3 }) return () => eval("a + b + c") + arguments.length; };
    return outer(1)(2)();
  },
  syntaxError() {
    try {
      eval("let a;\n{ function f() { let b; let b } }");
    } catch (error) {
      if (error instanceof SyntaxError) return error.message;
      throw error;
    }
  },
  patterns: () => [
    "Élan 12, vital 345".replace(kept.pattern, "$2:$<word>"),
    new RegExp(nested(8, "(?:a|(b", "[\\q{xy}[[a-f]&&\\w]]", ")+)"), "dv").exec("bbbbbbbbxy").indices[1],
    [..."a1b22".matchAll(/(?<=[a-z])\d+/g)],
    /^(?:a|ab)*c/.test("ab".repeat(LARGE)),
    "a,b;c".split(/[,;]/),
  ],
  json() {
    const text = JSON.stringify(wrapped(8, range(20), (inner) => ({ inner, toJSON: undefined, "é\n": [1.5] })), null, 1);
    const revived = JSON.parse(text, (key, value, context) => context.source ?? value);
    return JSON.stringify([revived, JSON.parse(`["${"\\u20ac".repeat(LARGE * 2)}"]`)[0].length], (key, value) => value);
  },
  strings: () => [
    "ß".repeat(LARGE * 8).toUpperCase().padEnd(LARGE * 20, "€").replaceAll("SS".repeat(99), "$&!").split("!").length,
    decodeURIComponent(encodeURIComponent("e\u0301\u0327".repeat(40))).normalize("NFKC").localeCompare("é"),
    range(9).reduce((text) => text + text, "a rope of some length").lastIndexOf("some"),
  ],
  bigIntegers() {
    const big = 7n ** 9000n;
    return [((big * big) / (big - 1n)) % 1000n, BigInt(String(big)) === big, BigInt.asIntN(70, -big).toString(16)];
  },
  arrays() {
    const numbers = Array(LARGE).fill(0.5).concat(range(9));
    numbers.unshift(1, 2);
    numbers.splice(3, 0, ...numbers);
    return [numbers.toSorted().at(-1), range(12).sort((a, b) => b - a), numbers.join().length, numbers.with(0, {}).length];
  },
  nestedArrays: () => [wrapped(9, [1], (inner) => [inner]).flat(Infinity), String(wrapped(9, [1], (inner) => [inner]))],
  sparseArrays() {
    const sparse = Object.assign([], { 5000: 1, 2: 2 });
    for (let index = 0; index < 70; index++) sparse[4999 - index] = index;
    return [Object.keys(sparse).length, Object.freeze(Array(LARGE).fill(1)).length, sparse.splice(4990).reverse()];
  },
  lastingCollections() {
    kept.map.clear();
    kept.list.length = 0;
    for (const key in kept.table) delete kept.table[key];
    for (let index = 0; index < 40; index++) {
      kept.list.push(...Array(30).fill(index));
      kept.map.set("key" + index, index).delete("key" + (index - 20));
      kept.weak.set((kept.table["key" + index] = {}), index);
    }
    return [kept.list.length, [...kept.map.values()], kept.weak.get(kept.table.key7)];
  },
  collections: () => [
    new Set(Array(LARGE).keys()).union(new Set("ab")).size,
    [...Map.groupBy(range(9), (n) => n % 3)],
    Object.fromEntries(Object.entries({ ...range(9) })),
  ],
  typedArrays() {
    const buffer = new ArrayBuffer(LARGE * 8, { maxByteLength: LARGE * 32 });
    const numbers = new Float64Array(buffer).fill(2.5, 7);
    buffer.resize(LARGE * 16);
    new Int16Array(buffer).set(numbers);
    const bytes = Uint8Array.fromBase64(new Uint8Array(buffer.transfer()).toSorted().toBase64());
    return [bytes.at(-1), bytes.subarray(0, 9).sort((a, b) => b - a).filter(Boolean), new SharedArrayBuffer(9).slice(1)];
  },
  proxies() {
    const chain = wrapped(9, function target() { return 1; }, (inner) => new Proxy(inner, {}));
    const traps = new Proxy({}, { get: (_, name) => Reflect[name] });
    const bound = wrapped(9, chain, (inner) => inner.bind(null, 1));
    chain.x = 1;
    return [Object.entries(new Proxy(chain, traps)), bound(), new bound() instanceof bound, "y" in Object.create(chain)];
  },
  iterators() {
    function* delegate(depth) { try { yield* depth ? delegate(depth - 1) : [1, 2, 3]; } finally { depth = 0; } }
    const [first] = wrapped(6, delegate(6), (inner) => inner.map((n) => n + 1));
    return [first, Iterator.concat(delegate(1), [4]).flatMap((n) => [n]).take(4).toArray()];
  },
  disposal() {
    const log = [];
    {
      using stack = new DisposableStack();
      stack.defer(() => log.push("deferred"));
      stack.use({ [Symbol.dispose]: () => log.push("used") });
    }
    return log;
  },
  async promises() {
    async function* count() { for (const n of range(3)) yield await n; }
    await using resource = { async [Symbol.asyncDispose]() {} };
    const thenable = { then: (resolve) => resolve(7) };
    return Promise.all([Array.fromAsync(count()), Promise.any([Promise.reject(1), thenable]), Promise.race([1]).finally()]);
  },
  errors() {
    const error = new AggregateError([new TypeError("inner")], "outer", { cause: 1 });
    Error.captureStackTrace(error, programs.errors);
    return [new Error("message").stack.split("\n")[0], error.stack.split("\n")[0], error.errors];
  },
  numbersAndDates: () => [
    (1234.5).toLocaleString(), (0.1).toString(3), 1e21.toFixed(2), parseFloat("1e-7x"), Math.sumPrecise([0.1, 0.2]),
    new Date("2020-02-29T12:00Z").toISOString(),
  ],
  locales: () => [
    new Intl.DateTimeFormat("fr", { dateStyle: "long", timeZone: "Asia/Tokyo" }).format(0),
    new Intl.NumberFormat("de", { style: "percent" }).formatToParts(12.5).length,
    new Intl.DurationFormat("es").format({ hours: 1, minutes: 2 }),
    [...new Intl.Segmenter("en", { granularity: "word" }).segment("one two")].length,
    Temporal.ZonedDateTime.from("2024-03-30T12:00[Europe/Paris]").add("P1D"),
  ],
  lazyBuiltins: () => [
    Atomics, DataView, WeakRef, FinalizationRegistry, AsyncDisposableStack, Float16Array, Reflect, SuppressedError, escape,
    Object.getPrototypeOf(async function* () {}), "".matchAll(/x/g), new Map().keys(), [].keys().drop(0),
  ].map((value) => Reflect.ownKeys(value).length),
  hotLoops() {
    class Vector { constructor(x, y) { this.x = x; this.y = y; } plus(v) { return new Vector(this.x + v.x, this.y); } }
    const halve = (n) => { if (n % 7 === 6) throw n; return n / 2; };
    function* evens(limit) { for (let n = 0; n < limit; n += 2) try { yield n; } finally { limit--; } }
    const floats = new Float64Array(LARGE), grown = [];
    let sum = new Vector(0, 0), text = "";
    for (let n = 0; n < 20; n++) try { sum = sum.plus(new Vector(halve(n), n)); } catch (thrown) { text += thrown; }
    for (const n of evens(20)) text += `${n},`;
    for (let n = 0; n < LARGE; n++) floats[n] += n * 1.5;
    for (let n = 0; n < LARGE; n++) grown.push(n);
    const depth = (n) => (n ? depth(n - 1) + 1 : 0);
    return [sum.x, text, floats.at(-1), grown.length, depth(30), range(20).map((n) => n * 2).filter((n) => n % 3).join()];
  },
  ...(wasmBytes && {
    webAssembly: () => exercise(new WebAssembly.Instance(new WebAssembly.Module(wasmBytes), imports).exports),
    lastingWebAssembly() {
      kept.module ??= new WebAssembly.Module(wasmBytes);
      kept.exports ??= new WebAssembly.Instance(kept.module, imports).exports;
      return exercise(kept.exports);
    },
    promisedWebAssembly: async () => (await WebAssembly.instantiate(wasmBytes, imports)).instance.exports.depth(3),
  }),
  hostGlobals: () => [btoa("text"), new TextEncoder().encode("é"), structuredClone(new Map([[1, [2]]])).get(1)],
};

// Leaves the program's text in `outcome` once its jobs have run.
var outcome;
function run(name) {
  outcome = undefined;
  const result = programs[name]();
  if (result instanceof Promise) result.then((value) => (outcome = String(value)), () => {});
  else outcome = String(result);
}

// Overflows the native stack, and then tries the program from every frame on the way back, until it gets through.
function runAtTheBrink(name) {
  let failures = 0;
  ({
    get deeper() {
      try {
        return Reflect.get(this, "deeper");
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
      }
      failures++;
      return run(name);
    },
  }).deeper;
  return failures;
}
