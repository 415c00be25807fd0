// A long search changes to machine code on its way. No start may be lost, or tried inside a pair, where it does.
for (let shift = 0; shift < 4; shift++) {
  const text = "-".repeat(shift) + "😀".repeat(2e5) + "\ude00";
  assertEqual(text.search(new RegExp(`\\ude00|[x-z]{${shift + 2}}`, "u")), text.length - 1);
}

// Vectors find a unit wherever it lies: in the first, in the last, which overlaps, or in a subject too short for one.
for (const filler of ["-", "é", "ж"]) {
  const [search, scan, lazy, line] = [/Q[RS]T/, /^[^Q]*/, /^.*?Q/, /^Q/m];
  for (const pattern of [search, scan, lazy, line]) pattern.test(filler.repeat(3e6));
  for (let before = 0; before < 36; before++) {
    for (const after of [0, 14, 17]) {
      // A slice, so that what lies beyond the subject's end would match.
      const padded = (middle) => (filler.repeat(before) + middle + filler.repeat(after) + "QRT").slice(0, -1);
      assertEqual(padded("QST").search(search), before);
      assertEqual(padded("").search(search), -1);
      assertEqual(scan.exec(padded("Q"))[0].length, before);
      assertEqual(lazy.exec(padded("Q"))[0].length, before + 1);
      assertEqual(padded("\nQ").search(line), before + 1);
    }
  }
}

// The stack grows and moves under a lookaround, and captures are put back across that.
const deep = "ab".repeat(500);
for (let turn = 0; turn < 3; turn++) {
  assertEqual(/^(?=(?:(a)|(b)|ab)*$)a/.exec(deep).slice(), ["a", undefined, "b"]);
  assertEqual(/^(?!(?:(a)|(b)|ab)*$)a|^(ab)/.exec(deep).slice(), ["ab", undefined, undefined, "ab"]);
  assertEqual(/^(?:(?=(?:(a)|(b))*$)x|a)/.exec(deep).slice(), ["a", undefined, undefined]);
}

// More alternatives than a switch has targets.
const names = Array.from({ length: 600 }, (_, index) => (index * 7919).toString(36));
const anyName = new RegExp(`\\b(?:${names.join("|")})\\b`, "gi");
for (let turn = 0; turn < 2; turn++) assertEqual(names.join(" ж_ _ ".slice(turn % 2 ? 3 : 0)).match(anyName), names);
