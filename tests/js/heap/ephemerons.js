// Young keys of young, old and large tables, reached directly, through other entries, or not at all.
function churn() {
  for (let i = 0; i < 3000; i++) globalThis.junk = new Array(100);
}

for (const size of [3, 100, 1500]) {
  const first = new WeakMap(), second = new WeakMap(), keys = [];
  for (let round = 0; round < 3; round++) {
    for (let i = 0; i < size; i++) {
      const key = {}, link = {}, inner = new WeakMap([[key, { i }]]);
      // The later link of the chain is entered first.
      second.set(link, inner);
      first.set(key, link);
      first.set({}, { dies: key });
      keys.push(key);
    }
    churn();
    keys.forEach((key, index) => assertEqual(second.get(first.get(key)).get(key).i, index % size));
  }
}

// A chain that was entered from its far end.
const links = new WeakMap();
let head = {};
for (let i = 0; i < 50; i++) {
  const key = {};
  links.set(key, head);
  head = key;
}
churn();
let length = 0;
for (let key = links.get(head); key; key = links.get(key)) length++;
assertEqual(length, 50);
