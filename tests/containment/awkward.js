// Calls one builtin with awkward operands, and changes those operands whenever it calls back.
//
// A recipe says how each operand is made and disguised. Recipes that the builtin accepts are kept and varied, so the
// calls soon get past its checks. `prepare(name, seed)` returns a function that makes one call, and returns a complaint
// if a value that no script should see came out.
//
// If `isOptimized`, calls go through a site that is made anew and warmed up every so often, so that the optimizer
// compiles the builtin in place where it can. `kept` collects functions that look again at what each call left behind.
function prepare(name, seed, { isOptimized, kept }) {
  const { callee, holder } = builtins.get(name);
  const { apply, construct, defineProperty, deleteProperty, ownKeys, setPrototypeOf, preventExtensions } = Reflect;
  const { freeze, seal } = Object;
  const { imul } = Math;
  const isPrototypeOf = (prototype, value) => apply(Object.prototype.isPrototypeOf, prototype, [value]);
  const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";

  let state = imul(seed + 1, 0x9e3779b1) | 1;
  function below(bound) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 4) % bound;
  }
  const pick = (choices) => choices[below(choices.length)];

  let victims = [];
  let patience = 0;
  let complaint;
  const victim = (value) => (isObject(value) && (victims[victims.length] = value), value);

  const MISCHIEF = [
    (x) => (x.length = 0),
    (x) => (x.length = below(6)),
    (x) => (x.length += 3000),
    (x) => x.shift(),
    (x) => x.unshift({}, 0.5),
    (x) => x.splice(1, 1e4),
    (x) => x.push(...SIZES.map(String), ...new Array(below(1500)).fill(1.5)),
    (x) => x.fill(pick([{}, 0.5, "text", 1n])),
    (x) => (x[pick([0, 1, 2, 40, 5000])] = pick([{}, 0.5, "text"])),
    (x) => deleteProperty(x, pick(ownKeys(x))),
    (x) => ownKeys(x).slice(0, 50).forEach((key) => deleteProperty(x, key)),
    (x) => SIZES.forEach((size) => (x["added" + size] = size)),
    (x) => defineProperty(x, pick(ownKeys(x)), { get: () => (interfere(), 1), set: interfere, configurable: true }),
    (x) => defineProperty(x, pick(ownKeys(x)), { writable: false }),
    (x) => defineProperty(x, "length", { writable: false }),
    (x) => setPrototypeOf(x, pick([null, [7, 8, 9], { 1: 2 }, spy({})])),
    (x) => Object.create(x).anything,
    (x) => pick([freeze, seal, preventExtensions])(x),
    (x) => (x.buffer ?? x).transfer(),
    (x) => (x.buffer ?? x).transferToFixedLength(1),
    (x) => (x.buffer ?? x).resize(pick([0, 1, 8, 24, 4096])),
    (x) => (x.buffer ?? x).grow(4096),
    (x) => x.clear(),
    (x) => x.grow(1),
    () => (memory.grow(below(2)), holder.memory.grow(below(2))),
    () => holder.table.set(below(2), pick([null, holder.sum, holder.divide])),
    (x) => x.delete(x.keys().next().value),
    (x) => SIZES.forEach((size) => (x.add ? x.add({ size }) : x.set({ size }, size))),
    (x) => x.compile(pick(["", "(((((a)))))|b", "(?<other>.)"]), pick(["", "gd", "yu"])),
    (x) => (x.lastIndex = pick([0, 1, 1e4, 2 ** 32, -1])),
    (x) => x.exec("ba\u{1F600}".repeat(below(30))),
    (x) => x.setTime(pick([NaN, 8.64e15])),
    (x) => x.next(),
    (x) => x.return(),
    (x) => (x.dispose ? x.dispose() : x.disposeAsync()),
    (x) => x.move(),
    (x) => x.unregister(x),
    (x) => apply(callee, victims[0], [x, x]),
    () => revokers.pop()(),
    () => $262.gc(),
  ];
  const SIZES = [0, 1, 2, 3, 5, 9, 17, 33, 70, 130];
  let revokers = [];
  let preferred = [];

  // Most kinds of mischief do not apply to a given victim, so several are tried.
  function interfere() {
    if (patience-- > 0 || patience < -4) return;
    for (let tries = 0; tries < preferred.length; tries++) {
      try {
        preferred[tries](tries % 2 ? pick(victims) : victims[0]);
      } catch {}
    }
    if (below(25) === 0) throw new EvalError("from a callback");
  }

  function check(value) {
    const type = typeof value;
    const isSound = type !== "object" || value === null ? type !== "undefined" || value === undefined : isObject(value);
    const copy = [value, 0];
    if (!isSound || !(0 in copy)) complaint = `an unsound value of type ${type}`;
    return type === "string" ? value.charCodeAt(value.length - 1) : type === "object" && value !== null && "x" in value;
  }

  function inspect(value, depth) {
    try {
      check(value);
      if (!isObject(value) || depth === 0) return;
      if (!(value.length > 5000)) for (const key of ownKeys(value).slice(-6)) inspect(value[key], depth - 1);
      if (value.next) for (let step = 0; step < 4; step++) inspect(value.next(), depth - 1);
      if (value.then) value.then(check, check);
      if (value.size) inspect(value.entries(), depth - 1);
      if (typeof value === "function" && depth === 2) inspect(below(2) ? value(1, 2) : new value(1), 1);
    } catch {}
  }

  function spy(target) {
    const handler = {};
    for (const trap of ownKeys(Reflect)) {
      if (below(4)) handler[trap] = (...operands) => (interfere(), apply(Reflect[trap], undefined, operands));
    }
    const { proxy, revoke } = Proxy.revocable(victim(target), victim(handler));
    revokers.push(revoke);
    return proxy;
  }

  function callback(result) {
    return function (...operands) {
      operands.forEach(check);
      interfere();
      return result(operands[0], operands[1]);
    };
  }

  const filled = (element) => Array.from({ length: pick(SIZES) }, (_, index) => element(index));
  const resizable = () => new ArrayBuffer(pick([0, 8, 64, 1024]), { maxByteLength: 4096 });
  const numbered = (array) => array.map((_, index) => (array[0] === 0n ? BigInt(-index) : -index)).forEach(
    (value, index) => (array[index] = value),
  ) ?? array;
  const detached = (view) => ((view.buffer ?? view).transfer(), view);
  const matchLike = () => ({ length: below(4), index: anything(), 0: "a", 1: anything(), groups: anything() });
  const anything = () => make(randomOperand(), 1);
  const TYPED = [Uint8Array, Uint8Array, Int16Array, Int32Array, Float16Array, Float64Array, BigInt64Array];
  const PRIMITIVES = [
    undefined, null, true, 0, -0, 1, 2, 3, 4, 8, -1, -2, 0.5, 16, 36, 100, 1025, NaN, Infinity, -Infinity, 2 ** 31 - 1,
    2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32, 2 ** 53 - 1, -(2 ** 53), 1e21, 1.7e308, 5e-324, 0n, 1n, -(2n ** 63n),
    7n ** 90n, "", "a", "0", "length", "__proto__", "gy", "NFD", "en-US", "\ud800", "ß\u0130\ufb03", "a\u{1F600}b\u0301",
    "$1$&$`$'$<name>$99", "%E2%82%AC%", "c0ffee", "QUJD QQ==", '{"a":[1,{"b":2},3],"c":"d"}', "2020-02-29T23:59Z", "(a",
    Symbol.iterator, Symbol.for("registered"),
  ];
  const OPTION_NAMES = [
    "value", "get", "set", "writable", "enumerable", "configurable", "cause", "maxByteLength", "alphabet", "mode",
    "padding", "lastChunkHandling", "omitPadding", "raw", "then", "minimumFractionDigits", "timeZone", "flags",
  ];
  const MAKERS = [
    ...PRIMITIVES.map((value) => () => value),
    ...SIZES.map(() => () => below(12)),
    () => "ab".repeat(20) + pick(["a", "\u20ac"]).repeat(pick(SIZES)),
    () => ("\u20ac" + "ba ".repeat(3000)).slice(1 + below(9000)),
    () => filled((index) => 100 - index),
    () => filled((index) => index / 2),
    () => filled((index) => ({ index })),
    () => filled((index) => "item" + index),
    () => filled((index) => victim([index, { index }])),
    () => filled(() => converting(pick([1, 2n, "a"]))),
    () => filled((index) => (index < 4 ? anything() : index)),
    () => filled((index) => Promise.resolve(index)),
    () => [, 3, , 1.5, , ,],
    () => new Array(1200).fill(0).map((_, index) => -index),
    () => Object.assign([3, 2, 1], { 3000: 0 }),
    () => freeze([2, 1, {}]),
    () => ({ length: pick([3, 3, 3, 2 ** 32 + 1, 2 ** 53]), 0: "c", 2: "a" }),
    () => (function (a, b) { return arguments; })(3, 2, 1),
    () => ({ a: 1, b: victim({ c: 2 }), get d() { return interfere(), 4; }, e: [5], f: converting(6) }),
    () => Object.fromEntries(filled((index) => ["key" + index, { toJSON: callback(() => index) }])),
    () => ({ [pick(OPTION_NAMES)]: anything(), [pick(OPTION_NAMES)]: pick([true, 64, "longest", "base64url"]) }),
    () => ({ a: { get value() { return interfere(); } }, 0: { value: 1 }, length: { value: converting(1) } }),
    () => Object(pick(PRIMITIVES)),
    () => Object.create(null),
    ...TYPED.map((Type) => () => numbered(new Type(pick(SIZES)))),
    ...TYPED.map((Type) => () => numbered(new Type(resizable()))),
    () => new (pick(TYPED))(new ArrayBuffer(64, { maxByteLength: 4096 }), 8, 4),
    () => new (pick([Int32Array, BigInt64Array]))(new SharedArrayBuffer(64, { maxByteLength: 4096 })),
    () => detached(pick([new Uint8Array(8), new DataView(resizable()), resizable()])),
    () => resizable(),
    () => new ArrayBuffer(pick([16, 1e5])),
    () => new SharedArrayBuffer(16, { maxByteLength: 4096 }),
    () => new DataView(resizable()),
    () => new DataView(new ArrayBuffer(32, { maxByteLength: 4096 }), 8, 16),
    () => new Map(filled((index) => [index % 2 ? index : { index }, index])),
    () => new Set(filled((index) => (index % 2 ? index : "key" + index))),
    () => ({ size: pick([0, 3, Infinity]), has: callback(() => below(2)), keys: () => iterating([1, "key0", {}]) }),
    () => new WeakMap([[callee, 1]]),
    () => new WeakSet([callee]),
    () => new WeakRef({}),
    () => new FinalizationRegistry(callback(() => {})),
    () => new Date(pick([0, NaN, -8.64e15])),
    () => new RegExp(pick(["(?<name>a)|(b)", "", "(?<=(.))\\1*", "[^a]*?"]), pick(["", "g", "y", "gu", "gd", "giv"])),
    () => Object.assign(/a/g, { exec: callback(() => (below(3) ? matchLike() : null)) }),
    () => Object.assign(/(a)/gy, { lastIndex: converting(below(4)) }),
    () => new AggregateError([1], "message"),
    () => new Promise((resolve) => below(2) && resolve({ then: callback((settle) => settle(1)) })),
    () => Object.assign(new (pick([DisposableStack, AsyncDisposableStack]))(), {}),
    () => ((stack) => (stack.defer(interfere), stack.adopt(1, interfere), stack))(new DisposableStack()),
    () => ({ [Symbol.dispose]: interfere }),
    () => iterating(filled((index) => [index, index])),
    () => (function* () { try { yield interfere(); yield* victim([1, 2]); } finally { interfere(); } })(),
    () => (async function* () { try { yield interfere(); await 0; yield* iterating([1]); } finally { interfere(); } })(),
    () => victim(pick([[1, 2, 3], new Uint8Array(resizable())])).entries(),
    () => victim(new Map([[1, 2], [3, 4]])).entries(),
    () => victim(new Set([1, 2, 3])).values(),
    () => "a\u{1F600}"[Symbol.iterator](),
    () => "abab".matchAll(victim(/a/g)),
    () => victim(iterating([[1], [2]]))[pick(["map", "filter", "flatMap"])](callback((item) => item)),
    () => Iterator.from({ next: callback(() => ({ done: !below(4) })) }),
    ...[(a) => a, () => true, () => false, () => below(3) - 1, (a, b) => a - b, anything, () => victims[0]].flatMap(
      (result) => [() => callback(result), () => callback(result)],
    ),
    () => callback(anything).bind(null, 1),
    () => class extends (pick([Array, Promise, Uint8Array, RegExp, Error, Map])) {},
    () => [...builtins.values()][below(builtins.size)].callee.bind(),
  ];

  let memory;
  if (wasmBytes) {
    const { Global, Instance, Memory, Module, Table } = WebAssembly;
    const newMemory = () => (memory = new Memory({ initial: 1, maximum: 3 }));
    const imports = () => ({ env: victim({ callback: callback(anything) }) });
    const size = () => pick([0, 1, 2, converting(1)]);
    const WASM_MAKERS = [
      newMemory,
      imports,
      () => newMemory().buffer,
      () => new (pick([...TYPED, DataView]))(newMemory().buffer, 8, 24),
      () => wasmBytes.slice(),
      () => ((bytes) => (bytes.set(wasmBytes), bytes))(new Uint8Array(newMemory().buffer, 0, wasmBytes.length)),
      () => new Module(wasmBytes),
      () => new Instance(new Module(wasmBytes), imports()),
      () => new Instance(new Module(wasmBytes), imports()).exports[pick(["depth", "around", "keep", "table"])],
      () => new Table({ element: pick(["anyfunc", "externref"]), initial: 2, maximum: 4097 }),
      () => new Global({ value: pick(["i32", "i64", "f32", "externref", "anyfunc"]), mutable: below(4) }),
      () => ({ initial: size(), maximum: size(), element: converting("anyfunc"), value: converting("f64") }),
    ];
    const copies = name.includes("WebAssembly") ? MAKERS.length / WASM_MAKERS.length : 1;
    for (let copy = 0; copy < copies; copy++) MAKERS.push(...WASM_MAKERS);
    duringWasm = callback(anything);
  }

  if (/Intl|Temporal|Locale|locale/.test(name)) {
    const from = (texts) => pick(texts.split(" "));
    const tag = () => from("en de-CH ar-EG th-u-nu-thai-ca-buddhist zh-u-ca-chinese-co-pinyin und-x-a ja-u-ca-japanese-kn");
    const zone = () => from("UTC +23:59 Pacific/Apia Australia/Lord_Howe");
    const calendar = () => from("iso8601 hebrew chinese japanese islamic-umalqura ethioaa persian");
    const unit = () => from("year month week day hour second nanosecond");
    const count = () => pick([0, 1, 13, -1, 366, 275760, -271821, 2 ** 31, 2 ** 53 - 1, converting(2)]);
    const zoned = () => new Temporal.ZonedDateTime(pick([0n, 1325239200n, -8640000000000n, 8640000000000n]) * 10n ** 9n, zone(), calendar());
    const some = (choices) => Object.fromEntries(Object.entries(choices).filter(() => below(3) === 0));
    const options = () => some({
      largestUnit: unit(), smallestUnit: unit(), unit: unit(), roundingIncrement: pick([1, 5, 1e9]), relativeTo: zoned(),
      timeZone: zone(), calendar: calendar(), style: from("long narrow unit percent digital"), notation: "compact",
      dateStyle: "full", timeStyle: "full", minimumFractionDigits: pick([0, 100]), granularity: from("word sentence"),
    });
    const SERVICES = "Collator DateTimeFormat DurationFormat ListFormat NumberFormat PluralRules RelativeTimeFormat Segmenter";
    const LOCAL_MAKERS = [
      tag, zone, calendar, unit, count, options, options, options, zoned,
      ...SERVICES.split(" ").map((service) => () => new Intl[service](tag(), pick([{}, options()]))),
      () => new Intl.DisplayNames(tag(), { type: from("language region script currency calendar dateTimeField") }),
      () => new Intl.Locale(tag()),
      () => new Intl.Segmenter(tag(), { granularity: from("grapheme word") }).segment(anything()),
      ...["Instant", "PlainDate", "PlainDateTime", "PlainTime"].map((kind) => () => zoned()["to" + kind]()),
      ...["PlainYearMonth", "PlainMonthDay"].map((kind) => () => zoned().toPlainDate()["to" + kind]()),
      () => Temporal.Duration.from({ [unit() + "s"]: count() }),
      () => ({ [unit() + "s"]: count(), year: count(), month: count(), day: count(), calendar: pick([undefined, calendar()]) }),
      () => String(zoned()),
    ];
    for (let copy = 0; copy < 8; copy++) MAKERS.push(...LOCAL_MAKERS);
  }

  function converting(value) {
    const convert = callback(() => value);
    return below(2) ? { valueOf: convert, toString: convert } : { [Symbol.toPrimitive]: convert };
  }

  function iterating(items) {
    let index = 0;
    const step = () => ({ done: index >= items.length, value: items[index++] });
    return { __proto__: Iterator.prototype, next: callback(step), return: callback(() => ({})) };
  }

  function withSpecies(value) {
    const Original = value.constructor;
    const results = [(size) => victim(new Original(size)), () => value, () => victim(new Original(1)), anything];
    const Species = callback(pick(results));
    return defineProperty(value, "constructor", { value: { [Symbol.species]: Species } }), value;
  }

  function withGetter(value) {
    const key = pick([0, 1, pick(ownKeys(value)), pick(["constructor", "then", "flags", Symbol.isConcatSpreadable])]);
    const held = value[key];
    return defineProperty(value, key, { get: callback(() => held), set: interfere, configurable: true }), value;
  }

  const DISGUISES = [converting, spy, withSpecies, withGetter, (value) => (setPrototypeOf(value, spy([1, 2])), value)];
  const randomOperand = () => ({ maker: below(MAKERS.length), disguise: below(DISGUISES.length * 4) });

  let nesting = 0;
  function make({ maker, disguise }) {
    if (nesting > 2) return below(4);
    nesting++;
    try {
      const value = victim(MAKERS[maker]());
      if (disguise >= DISGUISES.length * (isObject(value) ? 1 : 2)) return value;
      return isObject(value) ? DISGUISES[disguise](value) : converting(value);
    } catch {
      return undefined;
    } finally {
      nesting--;
    }
  }

  const suitsAsReceiver = (value) => isPrototypeOf(holder ?? {}, value === Object(value) ? value : Object(value ?? {}));
  const receivers = [...MAKERS.keys()].filter((maker) => suitsAsReceiver(make({ maker, disguise: Infinity })));
  const accepted = [];

  function nextRecipe() {
    if (accepted.length && below(4)) {
      const recipe = { ...pick(accepted) };
      const changed = below(recipe.operands.length + 1);
      const fresh = randomOperand();
      const old = recipe.operands[changed] ?? fresh;
      recipe.operands = recipe.operands.slice(0, 7);
      recipe.operands[changed] = below(2) ? fresh : { maker: old.maker, disguise: below(DISGUISES.length) };
      return recipe;
    }
    const operands = Array.from({ length: 1 + callee.length + below(3) }, randomOperand);
    if (receivers.length && below(8)) operands[0].maker = pick(receivers);
    const onHolder = !receivers.length && below(4) > 0;
    return { operands, onHolder, constructs: "prototype" in callee || callee === Proxy ? below(4) : 0 };
  }

  const CALLS_PER_SITE = 25;
  const key = name.split(".").pop();
  let site, siteRecipe;
  let calls = 0;

  function renewSite(recipe) {
    const names = recipe.operands.slice(1).map((_, index) => "operand" + index);
    const method = `(receiver?.["${key}"] === callee ? receiver["${key}"](${names}) : plain(receiver, ${names}))`;
    const call = recipe.constructs ? `new callee(${names})` : method;
    const source = `const plain = (receiver, ${names}) => callee.call(receiver, ${names});
      return (receiver, ${names}) => ${call}; // ${calls}`;
    site = new Function("callee", source)(callee);
    siteRecipe = recipe;
    for (let turn = 0; turn < 3; turn++) {
      const [receiver, ...operands] = recipe.operands.map(make);
      try {
        site(recipe.onHolder ? holder : receiver, ...operands);
      } catch {}
    }
  }

  return function callOnce() {
    patience = Infinity;
    if (isOptimized && accepted.length && calls++ % CALLS_PER_SITE === 0) renewSite(pick(accepted));
    const recipe = site && below(2) ? siteRecipe : nextRecipe();
    victims = [];
    revokers = [];
    nesting = 0;
    preferred = Array.from({ length: 2 + below(10) }, () => pick(MISCHIEF));
    const [receiver, ...operands] = recipe.operands.map(make);
    if (below(6) === 0) operands[below(operands.length + 1)] = receiver;
    patience = pick([0, 0, 0, 1, 2, 5]);
    let result;
    try {
      if (site) result = site(recipe.onHolder ? holder : receiver, ...operands);
      else if (recipe.constructs) result = construct(callee, operands, recipe.constructs > 1 ? callee : spy(class {}));
      else result = apply(callee, recipe.onHolder ? holder : receiver, operands);
      accepted[accepted.length < 40 ? accepted.length : below(40)] = recipe;
    } catch (error) {
      result = error;
    }
    const left = [result, ...victims];
    kept?.push(() => left.forEach((value) => inspect(value, 1)));
    inspect(result, 2);
    patience = Infinity;
    for (const value of victims.slice(0, 3)) inspect(value, 1);
    return complaint;
  };
}
