// What generated programs call. Each takes only the declarations that it names, with the lines that follow them.
// Lines of the trace that start with "#" may differ from another engine's.
var trace = [], total = 0, scale = 3, fuel = 0, notes = 0, mischief = 0, shared, items, map, set, text;
let bias = 1;
const limits = { inner: { step: 2 }, get scaled() { return scale; }, low: -1, high: 9 };
function show(v, depth = 0) {
  if (typeof v === "function") return "function";
  if (typeof v === "string") return JSON.stringify(v.substring(0, 40)) + v.length;
  if (typeof v !== "object" || v === null) return Object.is(v, -0) ? "-0" : typeof v + String(v);
  if (v instanceof Error) return aside(v.message), v.name;
  if (depth > 2) return "";
  if (v instanceof Map || v instanceof Set) v = [...v];
  let shown = Array.isArray(v) ? v.length + "[" : "{";
  for (const key of Object.keys(v)) shown += key + ":" + show(v[key], depth + 1) + " ";
  return shown + "}";
}
function note(v) { if (notes++ < 40) trace.push(show(v)); return 1; }
function aside(v) { if (notes++ < 40) trace.push("#" + show(v)); return 1; }
function caught(error) { return error instanceof Error ? note(error) : error; }
function Point(x, y) { this.x = x; this.y = y; }
Point.prototype.sum = function (k) { return this.x - this.y * k; };
Point.prototype.z = 5;
function Wide(x) { this.a = 1; this.y = 2; this.x = x; if (x === 3) return { x: 7, y: 8, sum() { return 1; } }; }
Wide.prototype.sum = function (k) { return this.x ^ k; };
class Base {
  static #made = 0;
  #hidden;
  y = 1;
  constructor(x) { this.#hidden = x; Base.#made++; }
  get x() { return this.#hidden; }
  set x(v) { this.#hidden = v; }
  get #twice() { return this.#hidden * 2; }
  #step(k) { return this.#hidden -= k; }
  sum(k) { return this.x % k; }
  step(k) { return this.#step(k) - this.#twice; }
  static owns(v) { return #hidden in v; }
  static peek(v) { return v.#hidden; }
  static get made() { return Base.#made; }
}
class Derived extends Base {
  #own = 2;
  constructor(x) { super(x); this.z = x; }
  sum(k) { return super.sum(k) - this.#own++; }
}
class Leaf extends Derived {
  kind = this.z - 1;
  get x() { return fussy(super.x); }
  set x(v) { super.x = v; }
}
function factory() { return function () { this.start.apply(this, arguments); }; }
var Made = factory();
Made.prototype = { start(x, y) { this.x = x; this.y = y; }, sum(k) { return k * this.y; } };
var Other = factory();
Other.prototype = { start(x) { this.y = x; this.x = 2; }, sum(k) { return -k; } };
class List extends Array {}
function count() { return arguments.length - arguments[1]; }
function nth(n) { return arguments[n]; }
var boundCount = count.bind(null, 4);
var boundSum = Point.prototype.sum.bind(new Point(3, 2));
var bytes = new DataView(new ArrayBuffer(20), 2);
function rest(first, ...others) { return others[0] * first - arguments.length; }
function sumAll(...values) { let sum = 0; for (const value of values) sum -= value; return sum; }
function forward(...values) { return sumAll(1, ...values) - values.length; }
function options({ x = 4, y, ...others }, [first = 1, second] = [x, y]) { return first - second * (others.z ?? 2); }
function fussy(v) { if (v === 2 || v !== v) throw v; return v; }
function strict(v) { if (v > 4) throw new RangeError("too large"); return v; }
function guarded(v) { try { return strict(v) - fussy(v); } catch (error) { return -1; } finally { total++; } }
function* pair(v) { try { for (let i = 0; i < 3; i++) yield v - i; } finally { total++; } }
function* evens(limit) { yield 0; for (let i = 2; i < 7 && !(i > limit); i += 2) yield strict(i - mischief); }
function* doubled(iterable) { for (const item of iterable) yield item * 2; }
class Countdown {
  constructor(from) { this.left = from & 3; }
  next() { return this.left-- > 0 ? { done: false, value: fussy(this.left + mischief) } : { done: 1, value: 0 }; }
  [Symbol.iterator]() { return this; }
}
function drain(iterable) {
  const found = [], iterator = iterable[Symbol.iterator]();
  for (let step; !(step = iterator.next()).done && found.length < 9; ) found.push(step.value);
  return found;
}
function upTo(limit) {
  let i = 0;
  const next = () => (i < 4 && !(i > limit) ? { value: i++, done: false } : { done: true });
  return { [Symbol.iterator]: () => ({ next, return: () => (total++, {}) }) };
}
var meddler = { valueOf() { shared.length = 2; items.pop(); scale++; return 2; } };
function disturb(array) {
  if (mischief === 0 || fuel-- <= 0) return 0;
  switch (mischief) {
    case 1: return array.pop();
    case 2: return array.push(fuel);
    case 3: return delete array[2];
    case 4: return array[3] = 0.5;
    case 5: return array[array.length - 1] = "s";
    case 6: return array.length = fuel & 1;
    case 7: return array.shift();
    case 8: return array.length += 2;
    case 9: return Object.defineProperty(array, 3, { get: () => total++, configurable: true }).length;
    default: if (fuel & 1) throw fuel;
  }
}
function spyOn(holder, key) {
  const original = holder[key];
  holder[key] = function () { bias ^= 8; return Reflect.apply(original, this, arguments); };
}
function drive(generator, stop) {
  let step, turn = 0;
  do {
    step = turn !== stop ? generator.next(turn) : mischief & 1 ? generator.throw(7) : generator.return(8);
    note(step.value);
  } while (!step.done && turn++ < 12);
  return turn;
}
async function driveAsync(generator, stop) {
  let turn = 0;
  for await (const value of generator) if (note(value) && turn++ >= (stop < 0 ? 12 : stop)) break;
  return turn;
}
function later(promise) { promise.then(note, note); return 1; }
function play(rounds, functions) {
  const [prepare, ...others] = rounds;
  let done = Promise.resolve();
  for (const f of functions) done = done.then(() => attempt(f, prepare));
  if (others.length) done.then(() => play(others, functions));
}
function attempt(f, prepare) {
  total = notes = 0; fuel = 20; shared = [1, 2, 3, 4];
  map = new Map([[1, 2], [2, 0.5], ["x", 3], [0, 4]]); set = new Set([3, 1, "ab", 0.5]);
  let operands;
  const finish = (outcome) => { trace.push(show(outcome), show([operands, total, shared, scale, items, map, set])); };
  return new Promise((resolve) => resolve(f(...(operands = prepare())))).then(finish, (error) => finish({ error }));
}
function filled(array, values) {
  const isBig = array instanceof BigInt64Array || array instanceof BigUint64Array;
  for (let i = 0; i < array.length; i++) {
    const value = i % 3 ? values[i % values.length] : i * 37 - 100;
    array[i] = isBig ? BigInt(value | 0) << BigInt(i & 63) : value;
  }
  return array;
}
function view(Kind, length, values) { return filled(new Kind(length), values); }
function resizable(Kind, length, values, isTracking) {
  const buffer = new ArrayBuffer(length * Kind.BYTES_PER_ELEMENT, { maxByteLength: 1024 });
  return filled(isTracking ? new Kind(buffer) : new Kind(buffer, 0, length), values);
}
function overlap(array, Kind, offset) {
  // The bits of a NaN that a script stores are the engine's choice, so no other kind of view may see them.
  if (array instanceof Float32Array || array instanceof Float64Array) Kind = array.constructor;
  const length = Math.floor(array.buffer.byteLength / Kind.BYTES_PER_ELEMENT);
  return offset > length ? array : new Kind(array.buffer, offset * Kind.BYTES_PER_ELEMENT, length - offset);
}
function upset({ buffer }) {
  if (mischief === 0 || fuel-- !== 17) return;
  if (buffer?.resizable) buffer.resize(mischief * 16);
  else if (mischief & 1) buffer?.transfer();
}
