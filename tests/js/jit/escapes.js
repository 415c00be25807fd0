// Cells that compiled code keeps in registers across branches and loops, and makes only if it has to leave.
function warm(f, ...values) { for (let i = 0; i < 12; i++) f(...values); return f; }

const extremes = warm(values => {
  const range = { low: Infinity, high: -Infinity }, holder = { range };
  let count = 0;
  const note = value => {
    if (value < range.low) range.low = value;
    if (value > holder.range.high) range.high = value;
    count += value;
  };
  for (const value of values) note(value);
  return typeof count === "string" ? [holder.range === range, holder, count] : range.high - range.low + count;
}, [3, 1, 2]);
assertEqual(extremes([5, 2.5, 9]), 23);
assertEqual(extremes([5, 2, "7", 1]), [true, { range: { low: 1, high: "7" } }, "771"]);

const counters = warm(n => {
  const made = [];
  for (let i = 0; i < n; i++) if (i % 2) made.push(() => i++);
  return made.map(f => [f(), f()]);
}, 4);
assertEqual(counters(4.5), [[1, 2], [3, 4]]);

const gather = (first, ...rest) => [rest.length, first, ...rest];
const spread = warm((a, b) => gather(...[a, b], a + b, ...gather(b)), 1, 2);
assertEqual(spread("x", 0.5), [4, "x", 0.5, "x0.5", 0, 0.5]);
Array.prototype[Symbol.iterator] = function* () { yield "patched"; };
assertEqual(spread(1, 2).join(), "2,patched,patched");
