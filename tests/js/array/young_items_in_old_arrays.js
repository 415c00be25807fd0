// Moving new objects about inside a large, old array must not hide them from the collector.
const LENGTH = 2500;
const churn = () => {
  for (let i = 0; i < 40; i++) new Array(1000);
};
const moves = [
  (array) => array.reverse(),
  (array) => array.splice(2000, 0, ...array.splice(10, 300)),
  (array) => array.unshift(...array.splice(-200)),
  (array) => array.copyWithin(1500, 0, 5).copyWithin(0, 1500, 1505),
  (array) => array.fill({ id: 1 }, 700, 900),
];

const objects = new Array(LENGTH).fill({ id: 0 });
const ids = new Array(LENGTH).fill(0);
moves.forEach((move, round) => {
  churn();
  for (let i = round; i < LENGTH; i += 499) objects[i] = { id: (ids[i] = i) };
  move(objects);
  move(ids);
  churn();
  assertEqual(objects.map((item) => item.id).join(), ids.map((id) => id.id ?? id).join());
});
