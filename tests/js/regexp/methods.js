assertEqual(
  "a1b22".replace(/(?<n>\d+)/g, "[$1|$<n>|$&|$`|$$|$2|$01|$10]"),
  "a[1|1|1|a|$|$2|1|10]b[22|22|22|a1b|$|$2|22|220]",
);
assertEqual(
  "a1".replace(/(x)?(?<n>\d)/, (...all) => JSON.stringify(all)),
  'a["1",null,"1",1,"a1",{"n":"1"}]',
);
assertEqual(
  "x".repeat(20).replace(new RegExp("(x)".repeat(20)), (...all) => all.length),
  "23",
);
assertEqual(("a".repeat(300) + "b!").replace(/b/, "<$&>"), "a".repeat(300) + "<b>!");
assertEqual("a, b;c".split(/([,;]) ?/), ["a", ",", "b", ";", "c"]);
assertEqual("a,b,c".split(/(,)/y, 2), ["a", ","]);
assertEqual(["".split(/a/), "".split(/a?/), "ab".split(/a*?/)], [[""], [], ["a", "b"]]);
assertEqual(
  Array.from("a1b2".matchAll(/\d/g), (match) => match.index),
  [1, 3],
);

// A replacer may use the same RegExp, or recompile it.
const digits = /(\d)/g;
assertEqual(
  "1a2".replace(digits, (digit) => "x7".replace(digits, "$1" + digit)),
  "x71ax72",
);
assertEqual(
  "1a2".replace(digits, () => (digits.compile("a"), "-")),
  "-a-",
);

const sticky = /a/y;
assertEqual(
  [sticky.test("aab"), sticky.test("aab"), sticky.lastIndex, sticky.test("aab"), sticky.lastIndex],
  [true, true, 2, false, 0],
);
sticky.lastIndex = { valueOf: () => 1 };
assertEqual("ba".replace(sticky, "!"), "b!");
assertThrows(TypeError, () => Object.freeze(/a/g).test("a"));
assert(Object.freeze(/a/).test("a"));

// Each evaluation of a literal is a new object.
const literal = () => /a/g;
literal().test("a");
assertEqual(literal().lastIndex, 0);

/(b)(x)?(c)/.test("abcd");
/nothing/.test("else");
assertEqual(
  [RegExp.$1, RegExp.$2, RegExp.$9, RegExp.lastMatch, RegExp.lastParen, RegExp.leftContext, RegExp["$'"], RegExp.input],
  ["b", "", "", "bc", "c", "a", "d", "abcd"],
);
