// Long texts are converted in blocks. Wherever something unusual falls in one, the result is that of its short pieces.
let seed = 1;
const below = (end) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0, (seed >>> 8) % end);
const pick = (items) => items[below(items.length)];
const encoder = new TextEncoder(), decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const ROUNDS = 60;

const ASCII = ["a", " ", "\0", "\x7f", "The quick brown fox jumps"], LATIN = [...ASCII, "\x80", "é", "ÿ"];
const WIDE = [...LATIN, "Ā", "\u07ff", "\u0800", "日本語", "\ud7ff", "\ue000", "\uffff"];
const RARE = ["😀", "\u{10ffff}", "\ud800-", "-\udfff"];
const MALFORMED = [[0x80], [0xc0, 0x80], [0xc1, 0xbf], [0xc2], [0xe0, 0x9f, 0xbf], [0xe1, 0x80], [0xed, 0xa0, 0x80], [0xff]];

for (let round = 0; round < ROUNDS; round++) {
  const pieces = Array.from({ length: 20 + below(60) }, pick.bind(null, [LATIN, WIDE, ["日"]][round % 3]));
  if (round % 2) pieces[below(pieces.length)] = pick(RARE);
  const text = pieces.join(""), parts = pieces.map((piece) => encoder.encode(piece).toHex());
  const bytes = encoder.encode(text);
  assertEqual(bytes.toHex(), parts.join(""));
  assertEqual(decoder.decode(bytes), text.toWellFormed());

  const target = new Uint8Array(below(4 * bytes.length)).fill(0xff), { read, written } = encoder.encodeInto(text, target);
  assertEqual(target.toHex(), encoder.encode(text.slice(0, read)).toHex() + "ff".repeat(target.length - written));

  parts[below(parts.length)] = Uint8Array.from(pick(MALFORMED)).toHex();
  const damaged = Uint8Array.fromHex(parts.join(""));
  assertEqual(decoder.decode(damaged), parts.map((part) => decoder.decode(Uint8Array.fromHex(part))).join(""));
  assertThrows(TypeError, () => new TextDecoder("utf-8", { fatal: true }).decode(damaged));
}

for (let round = 0; round < ROUNDS; round++) {
  const bytes = Uint8Array.from({ length: 3 * (10 + below(40)) }, () => below(256));
  const options = { alphabet: pick(["base64", "base64url"]) }, letters = bytes.toBase64(options), hex = bytes.toHex();
  let expected = "";
  for (let start = 0; start < bytes.length; start += 15) expected += bytes.subarray(start, start + 15).toBase64(options);
  assertEqual(letters, expected);
  assertEqual(Uint8Array.fromBase64(letters, options).toHex(), hex);
  assertEqual(Uint8Array.fromHex(hex.toUpperCase()).join(), bytes.join());

  // What comes before a stranger is written, and nothing after it.
  const spoil = (text, at, strangers) => text.slice(0, at) + pick(strangers) + text.slice(at + 1);
  const chunks = below(bytes.length / 3), target = new Uint8Array(bytes.length);
  const strangers = `${options.alphabet === "base64" ? "-_" : "+/"}*,.:@[^\`{\x7f\xc1\0`;
  assertThrows(SyntaxError, () => target.setFromBase64(spoil(letters, 4 * chunks + below(4), strangers), options));
  assertEqual(target.toHex(), hex.slice(0, 6 * chunks).padEnd(hex.length, "0"));
  assertThrows(SyntaxError, () => target.fill(0).setFromHex(spoil(hex, 6 * chunks + below(2), "/:@G`g\xb1")));
  assertEqual(target.toHex(), hex.slice(0, 6 * chunks).padEnd(hex.length, "0"));
}

// Past the runs between two checks of the limits.
const long = "añ日😀 and some more text, ".repeat(9000), longBytes = encoder.encode(long);
assert(longBytes.length === 31 * 9000 && decoder.decode(longBytes) === long);
assert(decoder.decode(Uint8Array.fromBase64(longBytes.toBase64())) === long);
assert(decoder.decode(Uint8Array.fromHex(longBytes.toHex())) === long);
