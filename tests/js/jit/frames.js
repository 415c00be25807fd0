// Exits and exceptions in inlined calls, and objects that compiled code has put off making.
function warm(f, ...values) { for (let i = 0; i < 40; i++) f(...values); return f; }

let effects = 0;
function inner(x) { effects++; return x + 1; }
function middle(x) { const kept = x * 2; return inner(x) + kept; }
const outer = warm(x => middle(x) + middle(1), 1);
effects = 0;
assertEqual([outer(0.5), outer("1"), effects], [6.5, "1124", 4]);

function Pair(a, b) { this.a = a; this.b = b + 1; if (b === 9) return [a]; }
const pair = warm((a, b) => new Pair(a, b), 1, 2);
assertEqual([{ ...pair(1, "x") }, pair(1, 9)], [{ a: 1, b: "x1" }, [1]]);

const unmade = warm(function (x) {
  const point = { x, list: [x, 2] }, alias = point;
  effects++;
  const next = x + 1;
  return next === "a1" ? [alias === point, point.list] : point.x;
}, 1);
assertEqual(unmade("a"), [true, ["a", 2]]);

function forward() { effects++; return arguments[0] + 1 === "a1" ? [...arguments] : inner.apply(this, arguments); }
assertEqual(warm(x => forward(x, 5), 1)("a"), ["a", 5]);
function rewrite() { arguments[0] = 7; return inner.apply(this, arguments); }
assertEqual(warm(x => rewrite(x), 1)(1), 8);

const box = new (class { get twice() { return this.value + this.value; } })();
box.value = 1;
const viaGetter = warm(object => [object.twice, 3], box);
box.value = "a";
assertEqual(viaGetter(box), ["aa", 3]);

function fail(x) { return JSON.parse(x); }
function guarded(x) { let stage = 0; try { stage = 1; fail(x); stage = 2; } catch { stage += 10; } finally { effects = stage; } return stage; }
assertEqual([warm(x => guarded(x), "1")("{"), effects], [11, 11]);

function thrower(x) { return fail(x); }
const caller = warm(function caller(x) { return thrower(x); }, "1");
try { caller("{"); assert(false); } catch (error) { assert(/at fail [^]*at thrower [^]*at caller /.test(error.stack)); }

assertThrows(RangeError, () => warm(function deep(n) { return n ? deep(n + 1) + 1 : 0; }, 0)(1));
assertThrows(TypeError, () => warm(object => object.run(), { run() {} })({ run: 1 }), "object.run is not a function");

let closed = 0;
const closing = { [Symbol.iterator]: () => ({ next: () => ({ value: "{" }), return() { closed++; return {}; } }) };
const each = warm(list => { for (const item of list) fail(item); }, ["1", "2"]);
assertThrows(SyntaxError, () => each(closing));
assertEqual(closed, 1);

function* counting(limit) { for (let i = 0, sum = 0; i < limit; i++) { for (let j = 0; j < 5; j++) sum += i; yield sum; } }
assertEqual([...counting(4)], [0, 5, 15, 30]);

// Leaving and entering a compiled loop again and again must not deepen the native stack.
let caught = 0;
for (let i = 0; i < 3000; i++) try { if (i % 3) throw i; } catch { caught++; }
assertEqual(caught, 2000);

async function rounds(limit) {
  let sum = 0;
  for (let i = 0; i < limit; i++) {
    for (let j = 0; j < 4; j++) sum += i * j;
    if (i % 2) sum += await (i === 5 ? 0.5 : i);
  }
  return sum;
}
rounds(8).then(sum => assertEqual(sum, 179.5));

// An assignment's value is what was assigned, whatever an inlined setter returns after an exit.
class Gauge {
  #level = 0;
  static #made = 0;
  static count = () => Gauge.#made++;
  get level() { return this.#level; }
  set level(value) { this.#level = value + 1; if (value === "x") throw new RangeError(value); return -1; }
}
class Dial extends Gauge {}
const assign = warm((gauge, value) => [(gauge.level = value), gauge.level, Dial.count() + 1 === Gauge.count()], new Dial(), 1);
assertEqual([assign(new Dial(), 0.5), assign(new Dial(), "a")], [[0.5, 1.5, true], ["a", "a1", true]]);
assertThrows(RangeError, () => assign(new Dial(), "x"));

function joined() { let text = this.name; for (let i = 0; i < 3; i++) text += arguments[i]; return text; }
const named = joined.bind({ name: "n" }, 1);
const viaBound = warm((...rest) => named(2, ...rest) + named(4, 5), 3);
assertEqual([viaBound(0.5), viaBound()], ["n120.5n145", "n12undefinedn145"]);
