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

// Long enough for several polls.
const piece = 12 << 16;
for (const extra of [1, 2, 3]) {
  const long = "a\xffc".repeat(piece / 3) + "xyz".slice(0, extra);
  assert(atob(` ${btoa(long)}\n`) === long);
}
assertThrows(DOMException, () => atob("A".repeat(piece - 1) + "=AAAA"));
assertThrows(DOMException, () => atob("A".repeat(piece - 1) + "=="));
assertThrows(DOMException, () => btoa("a".repeat(piece) + "\u0100"));

// Legacy encodings.
const decodeAs = (label, hex, options) => new TextDecoder(label, options).decode(Uint8Array.fromHex(hex));
assertEqual(decodeAs("EUC-JP", "ada1c5ec8fa2b78eb1"), "①東～ｱ");
assertEqual(decodeAs("big5", "a3e18862877b8140"), "€Ê\u0304\u{21d53}\ufffd@");
assertEqual(decodeAs("gbk", "80a6d98135f437903081308431a437", { fatal: true }), "€\ufe10\ue7c7\u{10000}\ufffd");
assertEqual(decodeAs("iso-2022-jp", "1b244224221b28425c1b284a5c1b"), "あ\\¥\ufffd");
assertEqual(decodeAs("shift_jis", "f0408220"), "\ue000\ufffd ");
assertEqual([decodeAs(" Latin2\n", "b1"), decodeAs("iso-8859-9", "80fd"), decodeAs("koi8-u", "ae")], ["ą", "€ı", "ў"]);
assertEqual(decodeAs("utf-16be", "d83d0061d83dde"), "\ufffda\ufffd");
assertThrows(TypeError, () => decodeAs("windows-1253", "aa", { fatal: true }));
assertThrows(RangeError, () => new TextDecoder("iso-2022-kr"));
