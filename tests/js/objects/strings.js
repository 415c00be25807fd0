// Appending in place must not show through strings that share the buffer.
let base = "x".repeat(30);
for (let i = 0; i < 20; i++) {
  base += i % 10;
  assertEqual(base[base.length - 1], String(i % 10));
}
const left = base + "left";
assertEqual(left.at(-1), "t");
const right = base + "RIGHT";
assertEqual(right.slice(-5), "RIGHT");
assertEqual(left.slice(-4), "left");
const wide = left + "€";
assertEqual(wide.slice(-5), "left€");
assertEqual((left + left).length, left.length * 2);

// Ropes deep on either side.
let deepLeft = "", deepRight = "";
for (let i = 0; i < 5000; i++) {
  deepLeft = deepLeft + "ab";
  deepRight = "ab" + deepRight;
}
assertEqual(deepLeft, deepRight);

// The same key in either width, and built in any way.
const table = { café: 1, [left]: 2 };
assertEqual(table["€café".slice(1)], 1);
assertEqual(table[base + "le" + "ft"], 2);
assertEqual({ 12: "index" }["1" + "2"], "index");
assertEqual(Object.keys({ "012": 0, 4294967295: 0, 4294967294: 0, 1: 0 }), ["1", "4294967294", "012", "4294967295"]);
