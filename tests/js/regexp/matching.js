const captures = (regexp, text) => Array.from(regexp.exec(text) ?? []);

// Each turn of a loop starts with its groups unset, and an empty turn ends it.
assertEqual(captures(/(?:(a)|(b))+/, "ab"), ["ab", undefined, "b"]);
assertEqual(captures(/(a*)*/, "b"), ["", undefined]);
assertEqual(captures(/(a*)+/, "b"), ["", ""]);
assertEqual(captures(/(?:a{0,2}?){2,3}b/, "aaab"), ["aaab"]);

// Groups of failed paths leave nothing behind.
assertEqual(captures(/(?:(a)x|a(b))/, "ab"), ["ab", undefined, "b"]);
assertEqual(captures(/(?!(a)x)a/, "ab"), ["a", undefined]);
assertEqual(captures(/(?=(a+))a*b\1/, "baaabac"), ["aba", "a"]);
assertEqual(captures(/(?<=(\d+)(\d+))$/, "1053"), ["", "1", "053"]);
assertEqual(captures(/(?<=\1(a))b/, "aab"), ["b", "a"]);

// Shortcuts in the search must not skip a match.
assertEqual(/\s+$/.exec("a  b   ").index, 4);
assertEqual(/\w+@(?<=^..@)/.exec("abc@"), null);
assertEqual(/(a+)b\1$/.exec("aaaba").index, 2);
assertEqual(/\.(js|json)$/.exec("a.js.json").index, 4);
assertEqual(/^b/m.exec("ab\u2028b").index, 3);
assertEqual(captures(/"(?:[^"\\]|\\.)*"/, 'x"a\\"b"c"'), ['"a\\"b"']);
const keywords = Array.from({ length: 600 }, (_, index) => String.fromCharCode(0x41 + (index % 26)) + index);
assertEqual(keywords.join(" ").match(new RegExp(`\\b(?:${keywords.join("|")})\\b`, "g")), keywords);

// Names.
const date = /(?<year>\d{4})-(?<month>\d\d)|(?<month>\d\d)\/(?<year>\d{4})/d;
assertEqual({ ...date.exec("05/2020").groups }, { year: "2020", month: "05" });
assertEqual(date.exec("on 2020-05").indices.groups.month, [8, 10]);
assertEqual(captures(/(?:(?<x>a)|(?<x>b))\k<x>/, "abb"), ["bb", undefined, "b"]);

// Modifiers.
assert(/a(?i:b)c/.test("aBc") && !/a(?i:b)c/.test("aBC"));
assert(/(?s:.)(?-i:a)/i.test("\na") && !/(?s:.)(?-i:a)/i.test("\nA"));
