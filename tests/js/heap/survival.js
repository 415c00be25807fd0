// Enough garbage to force many collections, with every kind of reference to young cells kept across them.
function churn() {
  let junk;
  for (let i = 0; i < 3000; i++) junk = [new Array(100), { i }];
  return junk;
}

const old = { list: null };
const large = new Array(5000).fill(0);
const text = "the quick brown fox jumps over the lazy dog ".repeat(3);
let counter = 0;
const closures = [];
churn();
for (let round = 0; round < 4; round++) {
  old.list = { round, next: old.list };
  large[round * 1200] = { round };
  old["slice" + round] = (text + round).slice(round, 60);
  old["rope" + round] = text + round + text;
  closures.push(() => round + counter);
  churn();
}
counter = 10;
for (let round = 3, node = old.list; round >= 0; round--, node = node.next) {
  assertEqual(node.round, round);
  assertEqual(large[round * 1200], { round });
  assertEqual(old["slice" + round], text.substring(round, 60));
  assertEqual(old["rope" + round][text.length], String(round));
  assertEqual(closures[round](), round + 10);
}

// A queue's items start in the middle of its storage.
const queue = [];
for (let i = 0; i < 100; i++) queue.push({ i });
for (let i = 0; i < 60; i++) queue.shift();
churn();
assertEqual(queue[0], { i: 60 });

// A builtin's locals hold the only references while its callback collects.
assertEqual([1, 2, 3].map((n) => ({ n })).map((item) => (churn(), item.n)), [1, 2, 3]);

// A chain of weak entries lives as long as its head.
const links = new WeakMap();
const head = {};
for (let i = 0, key = head; i < 200; i++) links.set(key, (key = {}));
churn();
let length = 0;
for (let key = links.get(head); key; key = links.get(key)) length++;
assertEqual(length, 200);

// Long texts are searched and read with polls between, which may collect.
const digits = "0".repeat(9000) + "12.5", haystack = "ab".repeat(5000) + "c";
assertEqual([+digits, parseFloat(" ".repeat(9000) + digits), parseInt(digits, 16)], [12.5, 12.5, 18]);
assertEqual(JSON.parse(`[0.${"0".repeat(9000)}1e9001, {"a": "b"}]`), [1, { a: "b" }]);
assertEqual(haystack.indexOf(haystack.slice(1000)), 1000);
assertEqual([haystack.indexOf("abd"), haystack.lastIndexOf("d")], [-1, -1]);
