assertEqual(["Straße µÿ".toUpperCase(), "ΑΣ Σ ΑΣΑ İ".toLowerCase()], ["STRASSE ΜŸ", "ας σ ασα i\u0307"]);
assertEqual(["e\u0301".normalize(), "한".normalize("NFD").length, "ﬁ²".normalize("NFKC")], ["é", 3, "fi2"]);
assertThrows(RangeError, () => "a".normalize("nfc"));
assertEqual(
  ["a\ud800".isWellFormed(), "😀".isWellFormed(), "\udc00😀\ud800".toWellFormed()],
  [false, true, "\ufffd😀\ufffd"],
);

const ordered = [
  " ",
  "_a",
  "-a",
  ".",
  "$",
  "1",
  "10",
  "2",
  "a",
  "A",
  "á",
  "ä",
  "ab",
  "aB",
  "Ab",
  "ae",
  "æ",
  "af",
  "b",
  "cote",
  "coté",
  "côte",
  "o",
  "ø",
  "p",
  "ss",
  "ß",
  "st",
  "Z",
  "α",
  "Я",
  "中",
];
assertEqual(
  ordered.toReversed().sort((a, b) => a.localeCompare(b)),
  ordered,
);
assertEqual(["é".localeCompare("e\u0301"), "a".localeCompare("B"), "b".localeCompare("A")], [0, -1, 1]);
