// Iterators that are compiled in place still see every change, and leave cleanly from any point.
const HOT = 3000;
const warm = (run, expected) => { for (let turn = 0; turn < HOT; turn++) assertEqual(run(), expected); };

// A Map or Set that changes while it is walked.
{
  let meddle = () => {};
  const walk = () => {
    const map = new Map([[1, 10], [2, 20], [3, 30]]);
    let text = "";
    for (const [key, value] of map) { text += `${key}:${value} `; meddle(map, key); }
    return text;
  };
  warm(walk, "1:10 2:20 3:30 ");
  meddle = (map) => map.delete(2);
  warm(walk, "1:10 3:30 ");
  meddle = (map, key) => { if (key === 1) for (let more = 4; more < 9; more++) map.set(more, 0); else map.delete(key + 1); };
  warm(walk, "1:10 2:20 4:0 6:0 8:0 ");
  meddle = (map, key) => { if (key === 2) { map.clear(); map.set(7, 7); } };
  warm(walk, "1:10 2:20 7:7 ");
}

// One site, with each view of each kind.
{
  const list = (iterable) => { let text = ""; for (const item of iterable) text += `${item};`; return text; };
  const map = new Map([["a", 1]]), set = new Set(["b"]), bytes = new Uint32Array([4e9]);
  const cases = [
    [() => map.keys(), "a;"], [() => map.values(), "1;"], [() => map, "a,1;"], [() => set.entries(), "b,b;"], [() => set, "b;"],
    [() => [5].keys(), "0;"], [() => [5, , 6].entries(), "0,5;1,;2,6;"], [() => bytes, "4000000000;"], [() => [7], "7;"],
    [() => "a\u{1F600}\ud800" + "b".repeat(0), "a;\u{1F600};\ud800;"], [() => new Uint8Array(0), ""],
  ];
  for (const [make, expected] of cases) {
    const alone = (0, eval)(`// ${expected}\n${list}`);
    warm(() => alone(make()), expected);
    warm(() => list(make()), expected);
  }
}

// A rope is flattened, a finished iterator stays finished, and a detached array throws.
{
  const count = (iterable) => { let total = 0; for (const _ of iterable) total++; return total; };
  let turn = 0;
  warm(() => count("a long enough piece of text " + (turn++ & 7)), 29);
  const array = [1], iterator = array.values(), take = (each) => each.next().value;
  warm(() => take([3].values()), 3);
  assertEqual([take(iterator), take(iterator), array.push(2), take(iterator)].join(), "1,,2,");
  const sum = (view, meddle) => { let total = 0; for (const item of view) { total += item; meddle(view); } return total; };
  warm(() => sum(new Int8Array([1, 2]), Boolean), 3);
  assertThrows(TypeError, () => sum(new Int8Array([1, 2]), (view) => view.buffer.transfer()));
  const buffer = new ArrayBuffer(2, { maxByteLength: 4 });
  assertEqual(sum(new Int8Array(buffer).fill(1), () => buffer.resize(1)), 1);
}

// A script's `next`: its results may be anything, and its failure does not close the iterator.
{
  let closed = 0, result = (left) => (left ? { value: left, done: false } : { done: true });
  class Countdown {
    left = 3;
    next() { return result(this.left--); }
    return() { closed++; return {}; }
    [Symbol.iterator]() { return this; }
  }
  const sum = () => { let total = 0; for (const item of new Countdown()) total += item; return total; };
  warm(sum, 6);
  result = (left) => ({ get value() { return 0.5; }, done: left === 1 });
  warm(sum, 1);
  result = () => 1;
  assertThrows(TypeError, sum);
  result = () => { throw new RangeError("no more"); };
  assertThrows(RangeError, sum);
  assertEqual(closed, 0);
}

// A generator may be stepped by compiled code and by anything else in turn.
{
  let step = 1, last, visit = () => {};
  function* range(end) { yield -1; for (let at = 0; at < end; at += step) { visit(at); yield at; } return 99; }
  function* doubled(items) { for (const item of items) yield item * 2; }
  const sum = (limit) => {
    let total = 0;
    for (const item of doubled(last = range(4))) { if (item > limit) break; total += item; }
    return total;
  };
  warm(() => sum(9), 10);
  assertEqual(last.next().done, true);
  step = 1.5;
  assertEqual(sum(9), 7);
  assertEqual(sum(1), -2);
  assertEqual(last.next().done, true);
  visit = (at) => { if (at > 1) throw new RangeError("far"); };
  for (let turn = 0; turn < 200; turn++) assertThrows(RangeError, () => sum(9));
  assertEqual(last.next().done, true);
  visit = () => last.next();
  assertThrows(TypeError, () => sum(9));
  visit = () => {};
  const alternate = () => { let text = ""; for (const item of (last = range(6))) text += `${item} ${last.next().value} `; return text; };
  warm(alternate, "-1 0 1.5 3 4.5 99 ");
}
