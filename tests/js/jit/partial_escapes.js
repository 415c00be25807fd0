// A cell that is merged with others, or made only where it escapes, keeps its identity and its contents.
class Point {
  constructor(x, y) { this.x = x; this.y = y; }
  plus(other) { return new Point(this.x + other.x, this.y + other.y); }
}

function walk(step, turns) {
  const start = new Point(0, 0);
  let at = start;
  for (let turn = 0; turn < turns; turn++) at = at.plus(step);
  return at === start ? "home" : at.x + at.y;
}
for (let turn = 0; turn < 5000; turn++) assertEqual(walk(new Point(1, 2), turn & 3), turn & 3 ? 3 * (turn & 3) : "home");
assertEqual(walk(new Point(2 ** 30, 0.5), 4), 2 ** 32 + 2);
assertEqual(walk(new Point("a", "b"), 2), "0aa0bb");

function pick(isLeft, value) {
  const [first, second] = isLeft ? [value, 1] : [0.5, value];
  return first - second;
}
for (let turn = 0; turn < 20_000; turn++) assertEqual(pick(turn & 1, 3), turn & 1 ? 2 : -2.5);
assertEqual(pick(true, "7"), 6);

// One object goes through the merge on each turn, and is changed in between.
function shared(turns) {
  const kept = { count: 0 };
  let total = 0;
  for (let turn = 0; turn < turns; turn++) total += ++(turn & 1 ? { count: 10 } : kept).count;
  return total;
}
for (let turn = 0; turn < 5000; turn++) assertEqual(shared(5), 1 + 2 + 3 + 22);

const rare = [];
function record(value, isRare) {
  const inner = [value], outer = { value, inner, again: inner };
  if (!isRare) return outer.value + 1;
  rare.push(outer);
  outer.value++;
  return outer.value;
}
for (let turn = 0; turn < 20_000; turn++) assertEqual(record(turn, turn % 100 === 0), turn + 1);
assertEqual(record("a", false), "a1");
assertEqual(rare.every((each, index) => each.inner === each.again && each.value === index * 100 + 1), true);

function afterwards(value, meddle) {
  const box = { value };
  if (meddle) meddle(box);
  return box.value;
}
for (let turn = 0; turn < 20_000; turn++) assertEqual(afterwards(1, turn & 1 && ((box) => rare.push(box.value = 2))), 1 + (turn & 1));
