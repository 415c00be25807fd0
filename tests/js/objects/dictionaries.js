const map = {};
for (let i = 0; i < 500; i++) map["k" + i] = i;
for (let i = 0; i < 500; i++) if (i % 50) delete map["k" + i];
map.last = true;
assertEqual(Object.keys(map), [0, 50, 100, 150, 200, 250, 300, 350, 400, 450].map((i) => "k" + i).concat("last"));
assertEqual(map.k450, 450);
assertEqual(map.k451, undefined);

// Compaction moves slots under a function's cached prototype and an object's elements.
function Widget() {}
for (let i = 0; i < 20; i++) new Widget();
delete Widget.length;
delete Widget.name;
for (let i = 0; i < 40; i++) Widget["p" + i] = Widget.prototype;
for (let i = 0; i < 39; i++) delete Widget["p" + i];
Widget.prototype = { fresh: true };
assert(new Widget().fresh);

const mixed = {};
for (let i = 0; i < 40; i++) mixed["p" + i] = i;
mixed[0] = "element";
for (let i = 0; i < 40; i++) delete mixed["p" + i];
assertEqual(Object.entries(mixed), [["0", "element"]]);

// Instances made before and after a constructor has learned its size.
function Point(n) {
  for (let i = 0; i < n; i++) this["f" + i] = i;
}
const points = [];
for (let i = 0; i < 20; i++) points.push(new Point(2));
for (const point of points) for (let i = 2; i < 40; i++) point["f" + i] = i;
for (const point of points) assertEqual(Object.values(point), Array.from({ length: 40 }, (_, i) => i));

const seen = [];
const shrinking = { a: 1, b: 2, c: 3 };
for (const key in shrinking) {
  seen.push(key);
  delete shrinking.b;
}
assertEqual(seen, ["a", "c"]);
