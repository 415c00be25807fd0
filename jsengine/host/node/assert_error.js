// https://nodejs.org/api/assert.html#class-assertassertionerror, and the messages that it makes of two values.
"use strict";
(host, load) => {
  const inspect = (value, options) => load("web/inspect").inspect(value, options);
  const LONGEST_INLINE_PAIR = 12;
  const WIDEST_MARKED_PAIR = 80;
  const LINES_OF_CONTEXT = 5;
  const MOST_LINES = 50;
  const LONGEST_VALUE = 512;
  const MOST_LINES_OF_A_FIELD = 10;
  const DIFFERENCE_HEADINGS = {
    __proto__: null,
    strictEqual: "Expected values to be strictly equal:",
    deepStrictEqual: "Expected values to be strictly deep-equal:",
    partialDeepStrictEqual: "Expected values to be partially and strictly deep-equal:",
  };
  const LEGEND = "+ actual - expected";
  const SKIPPED = "\n... Skipped lines";

  const isObject = (value) => typeof value === "object" && value !== null;
  const spell = (value) => inspect(value, {
    compact: false, customInspect: false, depth: 1000, maxArrayLength: Infinity, showHidden: false, showProxy: false,
    [Symbol.for("jsengine.inspect.unmarkedProxies")]: true,
    sorted: true, getters: true,
  });
  const cut = (text, most, isFull) => (text.length > most && !isFull ? `${text.slice(0, most - 3)}...` : text);

  // Stacks differ nearly always, and would hide what matters.
  function withoutStack(error) {
    const copy = Object.assign(Object.create(Object.getPrototypeOf(error)), error);
    Object.defineProperty(copy, "message", { value: error.message });
    if (!Object.hasOwn(error, "cause")) return copy;
    const { cause } = error;
    return Object.defineProperty(copy, "cause", { value: cause instanceof Error ? withoutStack(cause) : cause });
  }

  function compareWords(actual, expected, first, second) {
    const quotes = 2 * ((typeof actual === "string") + (typeof expected === "string"));
    if (first.length + second.length - quotes <= LONGEST_INLINE_PAIR && (actual !== 0 || expected !== 0)) {
      return `\n${first} !== ${second}`;
    }
    let shared = 0;
    while (shared < first.length && first[shared] === second[shared]) shared++;
    const isMarked = shared > 2 && shared < first.length && first.length + second.length <= WIDEST_MARKED_PAIR;
    return `${LEGEND}\n\n+ ${first}\n- ${second}${isMarked ? `\n${" ".repeat(shared + 2)}^` : ""}`;
  }

  function compareLines(first, second, ignoresCommas, isFull) {
    const { editScript, SHARED, ONLY_ACTUAL } = load("node/difference");
    const areEqual = (one, other) => one === other || (ignoresCommas && (`${one},` === other || one === `${other},`));
    const lines = [];
    let unchanged = [];
    let hasSkipped = false;
    let position = 0;
    for (const [side, line] of editScript(first, second, areEqual)) {
      if (side === SHARED) {
        unchanged.push(`  ${line.endsWith(",") ? line : second[position]}`);
      } else {
        if (unchanged.length > LINES_OF_CONTEXT + 2 && !isFull) {
          unchanged = [...unchanged.slice(0, LINES_OF_CONTEXT), "...", unchanged.at(-1)];
          hasSkipped = true;
        }
        lines.push([...unchanged, `${side !== ONLY_ACTUAL ? "-" : "+"} ${line}`].join("\n"));
        unchanged = [];
      }
      if (side !== ONLY_ACTUAL) position++;
    }
    const text = lines.concat(isFull ? unchanged : unchanged.slice(0, LINES_OF_CONTEXT)).join("\n");
    return `${LEGEND}${hasSkipped ? SKIPPED : ""}\n\n${text}`;
  }

  function describeDifference(actual, expected, operator, heading, isFull) {
    const [first, second] = [spell(actual), spell(expected)];
    const [firstLines, secondLines] = [first.split("\n"), second.split("\n")];
    const areObjects = isObject(actual) && isObject(expected);
    const areReferences = areObjects || (typeof actual === "function" && typeof expected === "function");
    let usual = DIFFERENCE_HEADINGS[operator];
    if (operator === "strictEqual" && areReferences) usual = 'Expected "actual" to be reference-equal to "expected":';
    let body;
    if (firstLines.length === 1 && secondLines.length === 1 && !areObjects) {
      body = compareWords(actual, expected, first, second);
    } else if (first === second) {
      usual = "Values have same structure but are not reference-equal:";
      const isCut = firstLines.length > MOST_LINES && !isFull;
      body = isCut ? `${SKIPPED}\n${firstLines.slice(0, MOST_LINES).join("\n")}\n...}` : `\n${first}`;
    } else {
      body = compareLines(firstLines, secondLines, isObject(actual), isFull);
    }
    return `${heading || usual}\n${body}\n`;
  }

  function describeSameness(value, operator, isFull) {
    const heading = operator === "notDeepStrictEqual" ? 'Expected "actual" not to be strictly deep-equal to:'
      : Object(value) === value ? 'Expected "actual" not to be reference-equal to "expected":'
      : 'Expected "actual" to be strictly unequal to:';
    let lines = spell(value).split("\n");
    if (lines.length === 1) return heading + (lines[0].length > 5 ? "\n\n" : " ") + lines[0];
    if (lines.length > MOST_LINES && !isFull) lines = [...lines.slice(0, MOST_LINES - 4), "..."];
    return `${heading}\n\n${lines.join("\n")}\n`;
  }

  function describe(actual, expected, operator, isFull) {
    if (operator in DIFFERENCE_HEADINGS) return describeDifference(actual, expected, operator, "", isFull);
    if (operator === "notStrictEqual" || operator === "notDeepStrictEqual") return describeSameness(actual, operator, isFull);
    const texts = [spell(actual), spell(expected)];
    if (operator === "notDeepEqual" && texts[0] === texts[1]) {
      return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${texts[0]}`, 2 * LONGEST_VALUE, isFull);
    }
    const [first, second] = texts.map((text) => cut(text, LONGEST_VALUE, isFull));
    if (operator !== "deepEqual" && operator !== "notDeepEqual") return `${first} ${operator} ${second}`;
    const not = operator === "deepEqual" ? "" : "not ";
    return `Expected values ${not}to be loosely deep-equal:\n\n${first}\n\nshould ${not}loosely deep-equal\n\n${second}`;
  }

  function abridged(value) {
    if (typeof value !== "string") return value;
    const lines = value.split("\n", MOST_LINES_OF_A_FIELD + 1);
    if (lines.length > MOST_LINES_OF_A_FIELD) return `${lines.slice(0, -1).join("\n")}\n...`;
    return value.length > LONGEST_VALUE ? `${value.slice(LONGEST_VALUE)}...` : value;
  }

  class AssertionError extends Error {
    constructor(options) {
      const { message, operator, diff = "simple" } = load("node/errors").check.object(options, "options");
      let { actual, expected } = options;
      if (message === undefined || message === null) {
        if (actual instanceof Error && expected instanceof Error) [actual, expected] = [actual, expected].map(withoutStack);
        super(describe(actual, expected, operator, diff === "full"));
      } else if (operator in DIFFERENCE_HEADINGS) {
        super(describeDifference(actual, expected, operator, String(message), diff === "full"));
      } else {
        super(String(message));
      }
      const name = { __proto__: null, value: "AssertionError [ERR_ASSERTION]", writable: true, configurable: true };
      Object.defineProperty(this, "name", name);
      Object.assign(this, { generatedMessage: !message, code: "ERR_ASSERTION", actual, expected, operator, diff });
      Error.captureStackTrace(this, options.stackStartFn ?? options.stackStartFunction ?? new.target);
      this.stack; // Reading it fixes its first line.
      this.name = "AssertionError";
    }

    toString() {
      return `${this.name} [${this.code}]: ${this.message}`;
    }

    // The message shows the values in full already.
    [Symbol.for("nodejs.util.inspect.custom")](depth, options) {
      const { actual, expected } = this;
      Object.assign(this, { actual: abridged(actual), expected: abridged(expected) });
      try {
        return inspect(this, { ...options, customInspect: false, depth: 0 });
      } finally {
        Object.assign(this, { actual, expected });
      }
    }
  }

  // The text of the call whose position is `column`, as far as it stands on this line.
  function callIn(line, column) {
    const head = /(?:[\p{ID_Continue}$]|\??\.|\[(?:'[^']*'|"[^"]*"|\w+)\])*$/u;
    let start = head.exec(line.slice(Math.max(column - WIDEST_MARKED_PAIR, 0), column)).index;
    start += Math.max(column - WIDEST_MARKED_PAIR, 0);
    const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|[();]/g;
    const rest = line.slice(start).replace(/^\??\./, "");
    let depth = 0;
    for (const { 0: token, index } of rest.matchAll(TOKEN)) {
      if (token === "(") depth++;
      else if (token === ")" && --depth <= 0) return rest.slice(0, index + 1);
      else if (token === ";" && depth === 0) return rest.slice(0, index);
    }
    return rest;
  }

  function describeFalsyCall(callee) {
    const [site] = load("node/call_sites").callSites(callee, 1);
    const line = load("natives").sourceLineOf(site);
    if (!line) return undefined;
    const escape = (character) => JSON.stringify(character).slice(1, -1);
    const call = callIn(line, site.getColumnNumber() - 1).replace(/[\0-\b\v\f\x0e-\x1f]/g, escape);
    return `The expression evaluated to a falsy value:\n\n  ${call}\n`;
  }

  return { AssertionError, describeFalsyCall };
};
