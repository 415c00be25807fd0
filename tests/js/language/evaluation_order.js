// A variable's register serves as an operand only while nothing later can change it.
function operands(a) {
  assertEqual(a + (a = 10), 11);
  assertEqual([a, a++, a, ++a, a], [10, 10, 11, 12, 12]);
  const list = (...values) => values;
  assertEqual(list(a, a = 1, a), [12, 1, 1]);
  assertEqual(list(a, a += 1, a, a *= 3, a), [1, 2, 2, 6, 6]);
  assertEqual(list(a, ([a] = [7], a)), [6, 7]);
  assertEqual(list(a, ({ a } = { a: 8 }).a), [7, 8]);
  a += (a = 100);
  assertEqual(a, 108);
  assertEqual(a < (a = 200), true);
  assertEqual(`${a}${a = 3}${a}`, "20033");
}
operands(1);

function owners() {
  let owner = { name: "first", self() { return this; } };
  const first = owner;
  owner.name = (owner = { name: "second" }).name + "!";
  assertEqual(first.name, "second!");
  owner = first;
  assert(owner.self(owner = null) === first);

  let index = 0;
  const items = [];
  items[index] = index = 2;
  items[index++] = index++;
  assertEqual([items[0], items[2], index], [2, 3, 4]);

  let callee = () => "old";
  assertEqual(callee(callee = () => "new"), "old");

  var source = { source: 1, other: 2 }, other;
  var { source, other } = source;
  assertEqual([source, other], [1, 2]);
}
owners();

function destination(x) {
  x = 0 || x;
  x = [x, x];
  x = x.length > 1 ? { inner: x } : x;
  try {
    x = null.missing;
  } catch {}
  return x;
}
assertEqual(destination(5), { inner: [5, 5] });

function subject(value) {
  switch (value) {
    case (value = 2): return "changed";
    case 1: return "original";
  }
}
assertEqual(subject(1), "original");

// A key is converted once, and only after its owner has been checked.
const log = [];
const key = { toString() { log.push("key"); return "count"; } };
const counter = { count: 1 };
counter[key] += 1;
counter[key]++;
counter[key] ||= 9;
assertEqual([counter.count, log.length], [3, 3]);
assertThrows(TypeError, () => { null[key] += 1; });
assertEqual(log.length, 3);

const text = { value: "5" };
assertEqual(text.value++, 5);
assertEqual(1 < { valueOf: () => 2 }, true);
assertEqual([1 / -0, -(0), 2 ** 31 | 0, 1 << 31, ~5, !"", 0 / 0], [-Infinity, -0, -(2 ** 31), -(2 ** 31), -6, true, NaN]);
assertEqual(((undefined, NaN) => [undefined, NaN])(1, 2), [1, 2]);
