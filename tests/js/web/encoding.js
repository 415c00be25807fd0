const encoder = new TextEncoder();
assertEqual([...encoder.encode("aé🚀\ud800")], [97, 195, 169, 240, 159, 154, 128, 239, 191, 189]);
assertEqual(encoder.encodeInto("a🚀b", new Uint8Array(4)), { read: 1, written: 1 });
assertEqual(encoder.encodeInto("a🚀b", new Uint8Array(5)), { read: 3, written: 5 });

const bytes = (...values) => new Uint8Array(values);
assertEqual(new TextDecoder().decode(bytes(0xef, 0xbb, 0xbf, 97, 0xff, 0xe2, 0x82).buffer), "a\ufffd\ufffd");
assertEqual(new TextDecoder("UTF8", { ignoreBOM: true }).decode(bytes(0xef, 0xbb, 0xbf)), "\ufeff");
assertEqual(new TextDecoder("utf-16le").decode(new Uint16Array([0xfeff, 0xd83d, 0xde80])), "🚀");
assertEqual(new TextDecoder("latin1").decode(bytes(0x80, 0x81, 0xe9)), "€\x81é");
assertEqual(new TextDecoder("sjis").decode(bytes(0x82, 0xa0)), "あ");
assertEqual(new TextDecoder().decode(), "");
assertThrows(TypeError, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes(0xff)));
assertThrows(TypeError, () => new TextDecoder().decode("text"));
assertThrows(RangeError, () => new TextDecoder("rot13"));

const decoder = new TextDecoder();
const pieces = Array.from(encoder.encode("\ufeff🚀\ufeffé"), (byte) => decoder.decode(bytes(byte), { stream: true }));
assertEqual(pieces.join("") + decoder.decode(), "🚀\ufeffé");

assertEqual([btoa(""), btoa("a\xff"), atob("Yf8="), atob(" Y f8"), atob("YQ")], ["", "Yf8=", "a\xff", "a\xff", "a"]);
for (const text of ["Y", "YQ=", "Y=Q=", "YQ-_", "é"]) assertThrows(DOMException, () => atob(text));
assertThrows(DOMException, () => btoa("€"));

// Long texts are converted in pieces of this many characters.
const piece = 12 << 16;
for (const extra of [1, 2, 3]) {
  const long = "a\xffc".repeat(piece / 3) + "xyz".slice(0, extra);
  assert(atob(` ${btoa(long)}\n`) === long);
}
assertThrows(DOMException, () => atob("A".repeat(piece - 1) + "=AAAA"));
assertThrows(DOMException, () => atob("A".repeat(piece - 1) + "=="));
assertThrows(DOMException, () => btoa("a".repeat(piece) + "\u0100"));
