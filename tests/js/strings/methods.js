assertEqual(
  ["abc".at(-1), "abc".at(3), "abc".charAt(1.9), "abc".charAt(-1), "abc".charCodeAt(3)],
  ["c", undefined, "b", "", NaN],
);
assertEqual(
  ["abcd".slice(-3, -1), "abcd".slice(3, 1), "abcd".substring(3, NaN), "abcd".substr(-3, 2)],
  ["bc", "", "abc", "bc"],
);
assertEqual(["abab".indexOf("", 9), "abab".lastIndexOf("ab", NaN), "abab".lastIndexOf("b", -1)], [4, 2, -1]);
assert("abc".startsWith("bc", 1) && "abc".endsWith("ab", 2) && !"abc".endsWith("abcd") && "aжb".includes("b"));
assertThrows(TypeError, () => "a".startsWith(/a/), "must not be a regular expression");
assertThrows(TypeError, () => String.prototype.trim.call(null), "String.prototype.trim called on null or undefined");

assertEqual(["5".padStart(4, "aж"), "5".padEnd(3), "5".padEnd(3, ""), "ab".repeat(3)], ["aжa5", "5  ", "5", "ababab"]);
assertThrows(RangeError, () => "ab".repeat(2 ** 40));
assertThrows(RangeError, () => "a".padEnd(2 ** 40));
assertThrows(RangeError, () => "".repeat(-1), "Invalid count value");
assertEqual(["\ufeff a\u2028".trim(), " a ".trimStart(), " a ".trimEnd()], ["a", "a ", " a"]);

assertEqual(
  ["a,b,".split(","), "abc".split("", 2), "".split(","), "".split(""), "a".split()],
  [["a", "b", ""], ["a", "b"], [""], [], ["a"]],
);
assertEqual(
  ["aXa".replace("a", "$&$'$1"), "aaa".replaceAll("aa", "b"), "ab".replaceAll("", "-")],
  ["aXa$1Xa", "ba", "-a-b-"],
);
assertEqual(
  "a.a".replaceAll("a", (match, position) => position),
  "0.2",
);
assertThrows(TypeError, () => "a".replaceAll(/a/, ""), "non-global");

assertEqual([..."a😀\ud83d"], ["a", "😀", "\ud83d"]);
assertEqual(
  [String.fromCharCode(0x10061, 0x436), String.fromCodePoint(0x1f600), String.raw`\n${1}`],
  ["aж", "😀", "\\n1"],
);
assertThrows(RangeError, () => String.fromCodePoint(1.5));
assertEqual("x".link('"'), '<a href="&quot;">x</a>');
