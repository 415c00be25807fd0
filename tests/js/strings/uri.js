assertEqual(encodeURI("a b/é?😀#%"), "a%20b/%C3%A9?%F0%9F%98%80#%25");
assertEqual(encodeURIComponent("a/b&c=~"), "a%2Fb%26c%3D~");
assertEqual([decodeURI("%2f%41%E2%82%ac"), decodeURIComponent("%2f%41")], ["%2fA€", "/A"]);
assertThrows(URIError, () => encodeURI("\ud800"));
for (const malformed of ["%", "%4", "%zz", "%80", "%C0%80", "%C3", "%C3a", "%ED%A0%80", "%F4%90%80%80", "%FF"]) {
  assertThrows(URIError, () => decodeURIComponent(malformed));
}
assertEqual([escape("a+é€~"), unescape("%u20AC%e9%u12%")], ["a+%E9%u20AC%7E", "€é%u12%"]);

// Output is gathered in batches, which an escape may straddle.
for (let lead = 500; lead < 516; lead++) {
  const text = "a".repeat(lead) + "🚀é ".repeat(3);
  assertEqual(encodeURIComponent(text), "a".repeat(lead) + "%F0%9F%9A%80%C3%A9%20".repeat(3));
  assertEqual(unescape(escape(text)), text);
}
