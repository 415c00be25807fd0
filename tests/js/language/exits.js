// break, continue, return and throw through finally blocks, iterators and scopes.
function throughFinally(how) {
  const log = [];
  outer: for (let turn = 0; turn < 2; turn++) {
    const capture = () => turn;
    try {
      try {
        let inner = turn;
        log.push((() => inner)());
        if (how === "break") break outer;
        if (how === "continue") continue outer;
        if (how === "return") return log;
        if (how === "throw") throw "thrown";
      } finally {
        log.push("inner" + capture());
      }
      log.push("after");
    } catch (error) {
      log.push(error + capture());
    } finally {
      log.push("outer");
    }
  }
  return log;
}
assertEqual(throughFinally("break"), [0, "inner0", "outer"]);
assertEqual(throughFinally("return"), [0, "inner0", "outer"]);
assertEqual(throughFinally("continue"), [0, "inner0", "outer", 1, "inner1", "outer"]);
assertEqual(throughFinally("throw"), [0, "inner0", "thrown0", "outer", 1, "inner1", "thrown1", "outer"]);
assertEqual(throughFinally("none"), [0, "inner0", "after", "outer", 1, "inner1", "after", "outer"]);

assertEqual((() => { try { return 1; } finally { return 2; } })(), 2);
assertEqual((() => { for (;;) try { throw 1; } finally { break; } return 3; })(), 3);
assertEqual((x => { try { return x; } finally { x = 5; } })(4), 4);

function endless(log, failure) {
  return {
    [Symbol.iterator]() { return this; },
    next: () => ({ value: 1, done: false }),
    return() {
      log.push("closed");
      if (failure) throw failure;
      return {};
    },
  };
}

// Closing happens outside the handlers of the loop's body, and only once.
const log = [];
assertThrows(RangeError, () => {
  for (const _ of endless(log, new RangeError())) {
    try { return; } catch { log.push("caught"); }
  }
});
assertEqual(log.splice(0), ["closed"]);

assertThrows(SyntaxError, () => { for (const _ of endless(log, new RangeError())) throw new SyntaxError(); });
assertEqual(log.splice(0), ["closed"]);

rows: for (const row of [1, 2]) for (const _ of endless(log)) continue rows;
assertEqual(log.splice(0), ["closed", "closed"]);

const [one, , another] = endless(log);
assertEqual([one, another, log.splice(0)], [1, 1, ["closed"]]);

function* suspendedInPattern() {
  const target = {};
  [target[yield]] = endless(log);
}
const generator = suspendedInPattern();
generator.next();
assertEqual(generator.return(7), { value: 7, done: true });
assertEqual(log.splice(0), ["closed"]);

// The scope of a handler is the one around its `try`.
function restoresScope() {
  let outer = "outer";
  const keep = () => outer;
  try {
    let inner = "inner";
    throw () => inner;
  } catch (read) {
    return [outer, keep(), read()];
  }
}
assertEqual(restoresScope(), ["outer", "outer", "inner"]);
