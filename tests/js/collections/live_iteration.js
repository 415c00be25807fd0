// A Map and its iterators, against a model that never forgets a position, through growth, shrinking and clearing.
let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

const map = new Map();
const model = [];
const cursors = [];
for (let turn = 0; turn < 3000; turn++) {
  const key = random(120);
  const place = model.indexOf(key);
  const shrinking = turn % 1000 > 400;
  if (turn % 1100 === 250) {
    map.clear();
    model.fill(null);
  } else if (random(20) < (shrinking ? 19 : 3)) {
    assertEqual(map.delete(key), place >= 0);
    if (place >= 0) model[place] = null;
  } else {
    map.set(key, turn);
    if (place < 0) model.push(key);
  }
  if (turn % 60 === 0) cursors.push({ iterator: map.keys(), position: 0 });
  const cursor = cursors[random(cursors.length)];
  while (model[cursor.position] === null) cursor.position++;
  assertEqual(cursor.iterator.next().value, model[cursor.position]);
  cursor.position = cursor.position < model.length ? cursor.position + 1 : Infinity;
}
assertEqual([...map.keys()], model.filter((key) => key !== null));

const queue = new Set([0]);
let visited = 0;
queue.forEach((number) => {
  queue.delete(number);
  if (++visited < 500) queue.add(number + 1);
});
assertEqual([visited, queue.size], [500, 0]);
