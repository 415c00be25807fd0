// One of every kind of thing that a heap can hold. `make` runs before the snapshot, and `check` in each copy.
const cases = {};
const define = (name, make, check) => (cases[name] = { value: make(), check });
const checkCase = (name) => cases[name].check(cases[name].value);
const range = (length) => Array.from({ length }, (_, index) => index);

define("primitives", () => [null, undefined, true, -0, NaN, 2 ** 53, 1.5, -(2n ** 200n), 0n], (values) =>
  assertEqual(values, [null, undefined, true, -0, NaN, 2 ** 53, 1.5, -(2n ** 200n), 0n]));

function strings() {
  let rope = "", grown = "";
  for (let index = 0; index < 300; index++) rope += `part ${index}, `;
  for (let index = 0; index < 50; index++) (grown += "0123456789abcdefghijklmnopqrstuvwxyz").charCodeAt(0);
  const large = "é€\ud800".repeat(5000);
  const usedAsKey = ["k", "ey of some length, to be a rope"].reduce((a, b) => a + b);
  ({})[usedAsKey] = 1;
  return { rope, grown, large, slice: large.slice(7, 70), usedAsKey, empty: "", permanent: "length" };
}
define("strings", strings, (saved) => {
  assertEqual(saved, strings());
  assertEqual((saved.grown + "tail").slice(-6), "yztail");
  assertEqual({ "key of some length, to be a rope": 1 }[saved.usedAsKey], 1);
});

define("symbols", () => { const own = Symbol("own"); return [own, Symbol.for("shared"), { [own]: 1 }, Symbol.iterator]; },
  ([own, shared, holder, iterator]) => {
    assertEqual([own.description, holder[own], Symbol.keyFor(shared)], ["own", 1, "shared"]);
    assert(shared === Symbol.for("shared") && iterator === Symbol.iterator);
  });

define("objects", () => {
  const many = Object.fromEntries(range(1500).map((index) => [`key${index}`, index]));
  delete many.key7;
  const cycle = { get double() { return this.n * 2; }, n: 4, 5: "five", __proto__: null };
  cycle.self = cycle;
  return { many, cycle, frozen: Object.freeze({ a: 1 }) };
}, ({ many, cycle, frozen }) => {
  assertEqual([many["key" + 1499], "key7" in many, Object.keys(many).length], [1499, false, 1499]);
  assertEqual([cycle.double, cycle[5], cycle.self === cycle, Object.getPrototypeOf(cycle)], [8, "five", true, null]);
  assert(Object.isFrozen(frozen));
  many.added = 1;
  assertEqual(Object.keys(many).at(-1), "added");
});

define("arrays", () => {
  const queue = range(100), sparse = [];
  queue.shift();
  sparse[1e9] = "far";
  return { queue, sparse, holey: [1, , 2.5], large: range(3000).map((n) => ({ n })), empty: [] };
}, ({ queue, sparse, holey, large, empty }) => {
  assertEqual([queue.shift(), queue.push(0), sparse[1e9], 1 in holey, large[2999].n], [1, 99, "far", false, 2999]);
  large[5] = { young: [empty.push("first")] };
  range(100);
  assertEqual([large[5], empty], [{ young: [1] }, ["first"]]);
});

define("arguments", () => [(function (a) { return [arguments, () => a]; })(1), (function () { "use strict"; return arguments; })(7, 8)],
  ([[mapped, read], strict]) => {
    mapped[0] = 2;
    assertEqual([read(), [...strict]], [2, [7, 8]]);
  });

define("functions", () => {
  let count = 10;
  const used = () => ++count;
  used();
  function unused(n) { return function inner() { return count + n; }; }
  const direct = (function (secret) { return eval("(more) => eval('secret + count + more')"); })(100);
  return { used, unused, direct, bound: Math.max.bind(null, 5), dynamic: new Function("a", "return a * 3") };
}, ({ used, unused, direct, bound, dynamic }) => {
  assertEqual([used(), unused(1)(), direct(1000), bound(2), dynamic(2)], [12, 13, 1112, 5, 6]);
  assertEqual([used.toString(), used.name, unused.length], ["() => ++count", "used", 1]);
});

define("classes", () => {
  class Base { #secret = 1; static #made = 0; constructor() { Base.#made++; } get secret() { return this.#secret; }
    static made() { return this.#made; } static has(value) { return #secret in value; } }
  class Derived extends Base { field = 2; total() { return super.secret + this.field; } }
  return { Base, Derived, instance: new Derived() };
}, ({ Base, Derived, instance }) => {
  assertEqual([instance.total(), new Derived().total(), Base.made(), Base.has(instance), Base.has({})], [3, 3, 2, true, false]);
});

define("caches", () => {
  const prototype = { value: 1 }, objects = range(8).map((n) => ({ [`p${n}`]: n, __proto__: prototype }));
  const sum = () => objects.reduce((total, object) => total + object.value, 0), first = () => objects[0].value;
  for (let turn = 0; turn < 20; turn++) sum() + first();
  return { prototype, sum, first };
}, ({ prototype, sum, first }) => {
  assertEqual([sum(), first()], [8, 1]);
  prototype.value = 2;
  assertEqual([sum(), first()], [16, 2]);
});

const tag = (parts) => parts;
const site = () => tag`a${1}\n`;
define("templates", site, (parts) => assert(parts === site() && parts.raw[1] === "\\n"));

define("wrappers", () => [Object(1), Object("ab"), Object(false), Object(3n), Object(Symbol.iterator), JSON.rawJSON("1e3")], (values) => {
  assertEqual(values.slice(0, 5).map((value) => value.valueOf()), [1, "ab", false, 3n, Symbol.iterator]);
  assertEqual(JSON.stringify(values[5]), "1e3");
});

define("dates", () => { const date = new Date(1e12); date.getHours(); return date; }, (date) =>
  assertEqual([date.toISOString(), date.getHours()], ["2001-09-09T01:46:40.000Z", new Date(1e12).getHours()]));

define("errors", function failing() {
  const read = new TypeError("read");
  return [new RangeError("unread", { cause: 1 }), read, read.stack, new AggregateError([read])];
}, ([unread, read, stack, aggregate]) => {
  assert(/^RangeError: unread\n +at failing \(.*kinds\.js:\d+:\d+\)/.test(unread.stack), unread.stack);
  assert(unread instanceof RangeError && unread.cause === 1 && read.stack === stack && aggregate.errors[0] === read);
});

define("regexps", () => {
  const pattern = /(?<word>\p{L}+)/gu;
  pattern.exec("één two");
  return [pattern, "a1b2".matchAll(/\d/g)];
}, ([pattern, matches]) => {
  assertEqual([pattern.lastIndex, pattern.exec("één two").groups.word], [3, "two"]);
  assertEqual([...matches].map((match) => match.index), [1, 3]);
});

define("collections", () => {
  const keys = [{}, Symbol(), "text", 1.5, 7n, NaN, () => {}];
  const map = new Map(keys.map((key, index) => [key, index])), set = new Set(range(2000));
  const cursor = set.values();
  cursor.next();
  set.delete(1);
  return { keys, map, set, cursor };
}, ({ keys, map, set, cursor }) => {
  assertEqual(keys.map((key) => map.get(key)), range(keys.length));
  assertEqual([cursor.next().value, set.has(1999), set.size, map.get("te" + "xt"), map.has({})], [2, true, 1999, 2, false]);
});

define("weak", () => {
  const key = {}, symbol = Symbol(), registry = new FinalizationRegistry(() => {});
  registry.register(key, "held", key);
  return { key, symbol, registry, map: new WeakMap([[key, 1], [symbol, 2]]), set: new WeakSet([key]), ref: new WeakRef(key) };
}, ({ key, symbol, registry, map, set, ref }) => {
  assertEqual([map.get(key), map.get(symbol), set.has(key), ref.deref() === key, registry.unregister(key)], [1, 2, true, true, true]);
});

define("buffers", () => {
  const buffer = new ArrayBuffer(16), resizable = new ArrayBuffer(4, { maxByteLength: 64 });
  const shared = new SharedArrayBuffer(8, { maxByteLength: 16 }), detached = new Uint8Array(4);
  const views = [new Uint8Array(buffer).fill(1), new Float64Array(buffer, 8).fill(2.5), new DataView(buffer, 8)];
  return { views, tracking: new Uint8Array(resizable).fill(3), shared: new Int32Array(shared).fill(9), detached,
    heir: detached.buffer.transfer(), empty: new Uint8Array(0), large: new BigInt64Array(300000).fill(-1n) };
}, ({ views: [bytes, doubles, view], tracking, shared, detached, heir, empty, large }) => {
  assertEqual([bytes[0], doubles[0], view.getFloat64(0, true), detached.length, heir.byteLength], [1, 2.5, 2.5, 0, 4]);
  doubles[0] = 0;
  assertEqual([bytes[15], empty.buffer.detached, large.at(-1), bytes.buffer.transfer(2).byteLength], [0, false, -1n, 2]);
  tracking.buffer.resize(6);
  shared.buffer.grow(12);
  assertEqual([[...tracking], Atomics.add(shared, 0, 1), [...shared]], [[3, 3, 3, 3, 0, 0], 9, [10, 9, 0]]);
});

define("proxies", () => {
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  return [new Proxy(() => 1, { get: (target, key) => key }), Proxy.revocable({ a: 1 }, {}), revoked.proxy];
}, ([callable, { proxy, revoke }, revoked]) => {
  assertEqual([callable(), callable.anything, proxy.a], [1, "anything", 1]);
  revoke();
  assertThrows(TypeError, () => proxy.a);
  assertThrows(TypeError, () => revoked.a);
});

define("iterators", () => {
  const generator = (function* () { try { let total = 0; for (const n of [1, 2, 3]) yield (total += n); } finally { yield "end"; } })();
  const iterators = [generator, [1, 2].values(), "a🚀"[Symbol.iterator](), range(9).values().drop(2).map((n) => n * 2).take(2),
    (function* () { for (const key in { a: 1, b: 2 }) yield key; })()];
  iterators.forEach((iterator) => iterator.next());
  return iterators;
}, (iterators) => assertEqual(iterators.map((iterator) => [...iterator]), [[3, 6, "end"], [2], ["🚀"], [6], ["b"]]));

define("promises", () => {
  const { promise, resolve } = Promise.withResolvers();
  const stream = (async function* () { yield await promise; })();
  const rejected = Promise.reject(new Error("no"));
  rejected.catch(() => {});
  return { resolve, rejected, all: Promise.all([promise.then((n) => n + 1), (async () => 2 * await promise)(), stream.next(),
    Array.fromAsync([promise]), Promise.resolve("early")]) };
}, async ({ resolve, rejected, all }) => {
  resolve(5);
  assertEqual(await all, [6, 10, { value: 5, done: false }, [5], "early"]);
  assertEqual(await rejected.catch((error) => error.message), "no");
});

define("disposal", () => {
  const log = [], stack = new DisposableStack();
  stack.defer(() => log.push("disposed"));
  return { log, stack };
}, ({ log, stack }) => {
  stack.dispose();
  assertEqual(log, ["disposed"]);
});

define("web", () => ({ encoder: new TextEncoder(), url: new URL("https://example.com/a?b=1"), controller: new AbortController(),
  later: setTimeout, copy: structuredClone(new Map([[1, 2]])) }), async ({ encoder, url, controller, later, copy }) => {
  url.searchParams.set("b", "2");
  controller.abort();
  assertEqual([[...encoder.encode("é")], url.href, controller.signal.aborted, copy.get(1)], [[195, 169], "https://example.com/a?b=2", true, 2]);
  assertEqual(await new Promise((resolve) => later(resolve, 1, "woken")), "woken");
  assert(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60000);
});

Array.prototype.addedByScript = 1;
define("globals", () => [Object, Array.prototype, globalThis], (saved) => {
  assert(saved[0] === ({}).constructor && saved[1] === Object.getPrototypeOf([]) && saved[2] === self);
  assertEqual([[].addedByScript, typeof DataView, escape(" ")], [1, "function", "%20"]);
});
