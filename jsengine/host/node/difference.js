// A shortest edit script between two lists, by the greedy algorithm of Eugene Myers (https://doi.org/10.1007/BF01840446).
"use strict";
(host, load) => {
  const ONLY_ACTUAL = 1, SHARED = 0, ONLY_EXPECTED = -1;
  // Memory grows with the square of the distance. Past this, what is left counts as wholly replaced.
  const MOST_EDITS = 2000;

  // Pairs of ONLY_ACTUAL, SHARED or ONLY_EXPECTED and an item.
  function editScript(actual, expected, areEqual = (first, second) => first === second) {
    // rounds[d][i] is how far into `actual` d edits reach, of which i are items that only `actual` has.
    const rounds = [];
    const tookFromActual = (edits, taken) =>
      taken === edits || (taken > 0 && rounds[edits - 1][taken - 1] >= rounds[edits - 1][taken]);
    const startOf = (edits, taken) =>
      edits === 0 ? 0 : tookFromActual(edits, taken) ? rounds[edits - 1][taken - 1] + 1 : rounds[edits - 1][taken];

    function traceBack(edits, taken) {
      const script = [];
      for (; edits >= 0; edits--) {
        const start = startOf(edits, taken);
        for (let x = rounds[edits][taken] - 1; x >= start; x--) script.push([SHARED, actual[x]]);
        if (edits === 0) break;
        if (tookFromActual(edits, taken)) script.push([ONLY_ACTUAL, actual[start - 1]]), taken--;
        else script.push([ONLY_EXPECTED, expected[start - (2 * taken - edits) - 1]]);
      }
      return script.reverse();
    }

    for (let edits = 0; edits <= MOST_EDITS; edits++) {
      rounds.push(new Int32Array(edits + 1));
      for (let taken = 0; taken <= edits; taken++) {
        let x = startOf(edits, taken);
        let y = x - (2 * taken - edits);
        while (x < actual.length && y < expected.length && areEqual(actual[x], expected[y])) x++, y++;
        rounds[edits][taken] = x;
        if (x >= actual.length && y >= expected.length) return traceBack(edits, taken);
      }
    }
    return [...Array.from(actual, (item) => [ONLY_ACTUAL, item]), ...Array.from(expected, (item) => [ONLY_EXPECTED, item])];
  }

  // https://nodejs.org/api/util.html#utildiffactual-expected
  function diff(actual, expected) {
    const { check } = load("node/errors");
    if (actual === expected) return [];
    for (const [name, value] of Object.entries({ actual, expected })) {
      if (Array.isArray(value)) value.forEach((item, index) => check.string(item, `${name}[${index}]`));
      else check.string(value, name);
    }
    return editScript(actual, expected);
  }

  return { ONLY_ACTUAL, SHARED, ONLY_EXPECTED, editScript, diff };
};
