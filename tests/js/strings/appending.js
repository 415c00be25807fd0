// Many short appends share a buffer, which must not show: each string on the way keeps its own text.
let seed = 1;
const below = (limit) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) % 9973 % limit;
const PIECES = ["a", "bc", "é", "€", "0123456789abcdefg", "x".repeat(64), "y".repeat(65), "λ".repeat(30), "p".repeat(15) + "q".repeat(15)];

for (const kinds of [3, PIECES.length]) {
  const built = [{ text: "", pieces: [] }];
  for (let turn = 0; turn < 500; turn++) {
    const from = built[below(40) ? built.length - 1 : Math.max(0, built.length - 1 - below(4))];
    const piece = PIECES[below(10) ? below(3) : below(kinds)];
    built.push({ text: from.text + piece, pieces: [...from.pieces, piece] });
    if (below(60) === 0) built[below(built.length)].text.charCodeAt(0);
  }
  while (built.length) {
    const [{ text, pieces }] = built.splice(below(built.length), 1);
    assert(text === pieces.join(""));
  }
}

let long = "";
for (let turn = 0; turn < 3000; turn++) long += "0123456";
assert("<" + long + long + ">" === `<${"0123456".repeat(6000)}>`);

// Widening and narrowing take whole blocks, and then the rest.
for (let length = 14; length < 50; length++) {
  const narrow = "abcdefghijklmnopqrstuvwxyzÿ".repeat(2).slice(0, length);
  assertEqual([narrow, "€"].join("").split("").slice(0, -1), narrow.split(""));
  for (const text of [narrow, narrow + "€", "€" + narrow]) assertEqual(JSON.parse(`["€", "${text}"]`)[1], text);
}

// So does changing the case of ASCII.
const ascii = String.fromCharCode(...Array(128).keys());
for (let start = 0; start < 128; start += 7) {
  const units = ascii.slice(start).split("");
  assertEqual(ascii.slice(start).toUpperCase(), units.map((unit) => unit.toUpperCase()).join(""));
  assertEqual(ascii.slice(start).toLowerCase(), units.map((unit) => unit.toLowerCase()).join(""));
}
