// Compiled stretches between one yield or await and the next.
function* grid(rows, log) {
  let total = 0;
  outer: for (const row of rows) {
    try {
      for (let i = 0; i < row.length; i++) {
        if (row[i] === "skip") continue outer;
        if (row[i] !== 0) total += (yield row[i] + total) ?? 0;
      }
    } catch (error) {
      yield `caught ${error}`;
    } finally {
      log.push(total);
    }
  }
  return total;
}

function drive(rows, ...moves) {
  const log = [], generator = grid(rows, log);
  return [moves.map(([method, value]) => generator[method](value).value), log];
}
const next = value => ["next", value];

for (let round = 0; round < 12; round++) {
  assertEqual(drive([[1, 0, 2], [], [3]], next(), next(10), next(), next(5)), [[1, 12, 13, 15], [10, 10, 15]]);
  if (round < 4) continue;
  assertEqual(drive([[1, "skip", 2], [0.5]], next(), next("a"), next()), [[1, "0.50a", "0a0"], ["0a", "0a0"]]);
  assertEqual(drive([[1, 2], [3]], next(), ["throw", "it"], next(), ["return", 7], next()), [
    [1, "caught it", 3, 7, undefined],
    [0, 0],
  ]);
}

// What a generator keeps between two resumptions is the very object, not a copy.
function* keeper() {
  const state = { count: 0 };
  for (;;) yield (state.count++, state);
}
for (let round = 0; round < 8; round++) {
  const [first, second, third] = keeper();
  assertEqual([first === second && second === third, first.count], [true, 3]);
}

function* reentrant() { for (;;) yield running.next(); }
let running;
for (let round = 0; round < 6; round++) assertThrows(TypeError, () => (running = reentrant()).next(), "already running");

async function half(n) {
  if (n % 2) throw n;
  return n > 4 ? await (n / 2) : n / 2;
}
async function* halves(count) {
  for (let n = 0; n < count; n++) {
    try { yield await half(n); } catch (odd) { yield -odd; }
  }
}
(async () => {
  for (let round = 0; round < 6; round++) assertEqual(await Array.fromAsync(halves(8)), [0, -1, 1, -3, 2, -5, 3, -7]);
})();
