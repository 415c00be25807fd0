let closings = 0;
function* naturals() {
  try {
    for (let number = 0; ; number++) yield number;
  } finally {
    closings++;
  }
}

assertEqual(naturals().drop(1).filter((n) => n % 2).map((n, index) => n * 10 + index).take(3).toArray(), [10, 31, 52]);
assertEqual(closings, 1);
assertEqual([...naturals().flatMap((n) => Array(n).fill(n)).take(4)], [1, 2, 2, 3]);
assertEqual([...naturals().take(5).chunks(2)], [[0, 1], [2, 3], [4]]);
assertEqual([...naturals().take(4).windows(3)], [[0, 1, 2], [1, 2, 3]]);
assertEqual([...naturals().take(2).windows(3, "allow-partial")], [[0, 1]]);
assertEqual(naturals().take(5).reduce((sum, n) => sum + n), 10);
assertEqual(naturals().find((n) => n > 3), 4);
assert(naturals().some((n) => n > 3) && !naturals().every((n) => n < 3) && naturals().includes(3));
assertEqual([...Iterator.concat([1], new Set([2]), [])], [1, 2]);
assertEqual(Iterator.from({ next: () => ({ value: 1 }) }).take(2).toArray(), [1, 1]);

closings = 0;
const failing = naturals().flatMap(() => "text");
assertThrows(TypeError, () => failing.next());
assert(failing.next().done);
const nested = naturals().flatMap(naturals);
nested.next();
nested.return();
assertEqual(closings, 3);

const reentrant = naturals().map(() => reentrant.next());
assertThrows(TypeError, () => reentrant.next(), "already running");
assertThrows(RangeError, () => naturals().take(-1));
