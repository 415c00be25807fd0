for (let length = 0; length < 20; length++) {
  const bytes = Uint8Array.from({ length }, (_, i) => 255 - i * 13);
  const url = { alphabet: "base64url", omitPadding: true };
  assertEqual([...Uint8Array.fromBase64(bytes.toBase64(), { lastChunkHandling: "strict" })], [...bytes]);
  assertEqual([...Uint8Array.fromBase64(bytes.toBase64(url), url)], [...bytes]);
  assertEqual([...Uint8Array.fromHex(bytes.toHex().toUpperCase())], [...bytes]);
}
assertEqual([new Uint8Array([251, 255]).toBase64(), new Uint8Array([251, 10]).toHex()], ["+/8=", "fb0a"]);
assertEqual([...Uint8Array.fromBase64(" Zm\n9v Yg = = ")], [102, 111, 111, 98]);
for (const text of ["Z", "Zg=", "Zm9v=", "Zg==Zg==", "Zm-v", "Zm9ü"]) {
  assertThrows(SyntaxError, () => Uint8Array.fromBase64(text));
}
assertThrows(SyntaxError, () => Uint8Array.fromBase64("Zh==", { lastChunkHandling: "strict" }));
assertThrows(TypeError, () => Uint8Array.fromBase64("", { alphabet: "other" }), "alphabet");

const target = new Uint8Array(4);
assertEqual(target.setFromBase64("Zm9vYmFy"), { read: 4, written: 3 });
assertEqual(target.setFromBase64("Zm9vYg", { lastChunkHandling: "stop-before-partial" }), { read: 4, written: 3 });
assertThrows(SyntaxError, () => target.setFromHex("01xx"));
assertEqual([...target], [1, 111, 111, 0]);
