// Runs seeded random patterns on random subjects, and describes each outcome in a line that any engine can produce.
function describeRandomMatches(seed, count) {
  const random = (n) => Math.floor(((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) / 2 ** 32) * n);
  const pick = (items) => items[random(items.length)];
  const several = (most, make) => Array.from({ length: 1 + random(most) }, make);

  const ATOMS = [
    ..."aaabbc.",
    "A",
    " ",
    "\\n",
    "ab",
    "abc",
    "é",
    "ж",
    "😀",
    "\\w",
    "\\W",
    "\\s",
    "\\S",
    "\\d",
    "[ab]",
    "[^a]",
    "[^]",
    "[a-c]",
    "[^\\sb]",
    "[ж😀a]",
    "[😀😃]",
    "[😁😃]",
    "\\ud83d",
    "k",
    "\\0",
    "[^\\x7f]",
    "[^ж]",
    "[а-я]",
    "\\p{L}",
    "\\P{Ll}",
    "abcab",
    "\\1",
    "\\2",
  ];
  const ASSERTIONS = ["^", "$", "\\b", "\\B"];
  const QUANTIFIERS = ["*", "+", "?", "*", "+", "{2}", "{0,2}", "{1,3}", "{2,}", "{0}", "{9}", "{2,20}"];
  const NOISE = [
    ..."()[]{}|*+?^$\\-,=!<>:&12abcuxkpdq",
    "(?",
    "(?<a>",
    "\\k<a>",
    "{1",
    "\\u{61}",
    "\\p{L}",
    "--",
    "&&",
  ];

  function term(depth) {
    const kind = random(depth > 0 ? 12 : 7);
    if (kind === 0) return pick(ASSERTIONS);
    if (kind === 7) return `${pick(["(?=", "(?!", "(?<=", "(?<!"])}${disjunction(depth - 1)})`;
    const atom = kind < 7 ? pick(ATOMS) : `${pick(["(", "(?:"])}${disjunction(depth - 1)})`;
    return random(2) ? atom : atom + pick(QUANTIFIERS) + pick(["", "", "?"]);
  }
  const alternative = (depth) => (random(16) ? several(3, () => term(depth)).join("") : "");
  const disjunction = (depth) => several(pick([1, 1, 2, 5]), () => alternative(depth)).join("|");

  function subject(longest) {
    const alphabet = pick([["a", "b"], [..."aabbcA1 \né"], [..."aabc жЖ😀😀\n"], [..."a😀😁😃😃", "\ud83d", "\ude03"]]);
    return several(longest, () => (random(8) ? pick(alphabet) : "")).join("");
  }

  // Mostly one character, and long enough for vectors.
  function sparseSubject() {
    const filler = pick([..."--ab é\x7fя😀"]);
    const rare = pick([[..."abc"], ["ab", "abc", "abcab", ..."Ak1 \n\r\0é"], ["abc", ..."abжЖ😀\n\u2028\u212a\ud83d"]]);
    return several(6, () => (random(2) ? pick(rare) : filler.repeat(random(24)))).join("");
  }

  function outcome(regexp, text) {
    const match = regexp.exec(text);
    return [match, match?.index, regexp.lastIndex, text.replace(regexp, "<$&|$1>"), text.split(regexp)];
  }

  return Array.from({ length: count }, () => {
    const depth = random(3);
    const source = random(5) ? disjunction(depth) : several(7, () => pick(NOISE)).join("");
    const flags = [..."gimsuy"].filter((flag) => random(flag === "y" ? 8 : 3) === 0).join("");
    const isTame = !/\)[*+{]/.test(source) && source.split(/[*+{]/).length < 6;
    const subjects = several(4, () => (isTame && random(2) ? sparseSubject() : subject([40, 9, 5][depth])));
    let regexp;
    try {
      regexp = new RegExp(source, flags);
    } catch (error) {
      return JSON.stringify([source, flags, error.name]);
    }
    // V8 lets an assertion match between the halves of a surrogate pair, which the specification does not.
    const comparable = subjects.filter(
      (text) => !(regexp.unicode && /\\B|!|\\[12]/.test(source) && /[\u{10000}-\u{10ffff}]/u.test(text)),
    );
    return JSON.stringify([source, flags, comparable.map((text) => [text, outcome(regexp, text)])]);
  });
}
