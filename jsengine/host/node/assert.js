// https://nodejs.org/api/assert.html. Assertions that hold load nothing more.
// The methods take their options from `this` when it is an `Assert`.
"use strict";
(host, load) => {
  const { kindOf } = load("natives");
  const errors = () => load("node/errors");
  const equality = () => load("node/deep_equal");
  const inspect = (value, options) => load("web/inspect").inspect(value, options);
  const isError = (value) => kindOf(value) === "Error" || value instanceof Error;
  const isRegExp = (value) => kindOf(value) === "RegExp";
  const OPTIONS = Symbol("options");
  const NOTHING_THROWN = Symbol("nothing thrown");

  // `details` are AssertionError's options, and `generated` is the message to use if the caller gave none.
  function failure(receiver, { generated, ...details }) {
    const { message } = details;
    if (isError(message)) return message;
    const options = { ...details, message: generated === undefined ? message : message || generated };
    const error = new (load("node/assert_error").AssertionError)({ ...options, diff: receiver?.[OPTIONS]?.diff });
    if (generated !== undefined) error.generatedMessage = !message;
    return error;
  }

  function refuseFalsy(receiver, stackStartFn, count, actual, message) {
    const generated = count === 0 ? "No value argument passed to `assert.ok()`"
      : message === undefined || message === null ? load("node/assert_error").describeFalsyCall(stackStartFn)
      : undefined;
    throw failure(receiver, { actual, expected: true, message, generated, operator: "==", stackStartFn });
  }

  function truthChecker() {
    return function ok(value, message) {
      if (!value) refuseFalsy(this, ok, arguments.length, value, message);
    };
  }

  function comparison(name, operator, holds) {
    function compare(actual, expected, message) {
      if (arguments.length < 2) throw errors().ERR_MISSING_ARGS("actual", "expected");
      if (holds(actual, expected, this?.[OPTIONS]?.skipPrototype)) return;
      throw failure(this, { actual, expected, message, operator, stackStartFn: compare });
    }
    return Object.defineProperty(compare, "name", { value: name });
  }

  const isLooselyEqual = (actual, expected) => actual == expected || (actual !== actual && expected !== expected);
  const COMPARISONS = {
    equal: isLooselyEqual,
    notEqual: (...values) => !isLooselyEqual(...values),
    deepEqual: (...values) => equality().isDeepEqual(...values),
    notDeepEqual: (...values) => !equality().isDeepEqual(...values),
    deepStrictEqual: (...values) => equality().isDeepStrictEqual(...values),
    notDeepStrictEqual: (...values) => !equality().isDeepStrictEqual(...values),
    strictEqual: Object.is,
    notStrictEqual: (actual, expected) => !Object.is(actual, expected),
    partialDeepStrictEqual: (...values) => equality().isPartiallyEqual(...values),
  };
  const SYMBOLS = { equal: "==", notEqual: "!=" };

  const describeMismatch = (pattern, text) =>
    `The input did not match the regular expression ${inspect(pattern)}. Input:\n\n${inspect(text)}\n`;

  function checkMatch(receiver, stackStartFn, actual, expected, message, shouldMatch) {
    if (!isRegExp(expected)) throw errors().ERR_INVALID_ARG_TYPE("regexp", "RegExp", expected);
    if (typeof actual === "string" && expected.test(actual) === shouldMatch) return;
    const generated = typeof actual !== "string"
      ? `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`
      : shouldMatch ? describeMismatch(expected, actual)
      : `The input was expected to not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`;
    throw failure(receiver, { actual, expected, message, generated, operator: stackStartFn.name, stackStartFn });
  }

  // Exceptions

  function thrownBy(action) {
    if (typeof action !== "function") errors().check.function(action, "fn");
    try {
      action();
    } catch (error) {
      return error;
    }
    return NOTHING_THROWN;
  }

  async function rejectionOf(source) {
    const isPromise = (value) =>
      kindOf(value) === "Promise" || (typeof value === "object" && typeof value?.then === "function" && typeof value.catch === "function");
    const promise = typeof source === "function" ? source() : source;
    if (!isPromise(promise)) {
      throw typeof source === "function"
        ? errors().ERR_INVALID_RETURN_VALUE("instance of Promise", "promiseFn", promise)
        : errors().ERR_INVALID_ARG_TYPE("promiseFn", ["Function", "Promise"], source);
    }
    try {
      await promise;
    } catch (error) {
      return error;
    }
    return NOTHING_THROWN;
  }

  const differenceOf = (actual, expected, message) =>
    new (load("node/assert_error").AssertionError)({ actual, expected, message, operator: "deepStrictEqual" }).message;

  // Each of these `fault` functions says how the thrown value is not what was expected, or else returns undefined.

  function faultInProperties(actual, expected) {
    const keys = [...Object.keys(expected), ...(isError(expected) ? ["name", "message"] : [])];
    if (keys.length === 0) throw errors().ERR_INVALID_ARG_VALUE("error", expected, "may not be an empty object");
    const fitsPattern = (key) => typeof actual[key] === "string" && isRegExp(expected[key]) && actual[key].search(expected[key]) >= 0;
    const fits = (key) => fitsPattern(key) || (key in actual && equality().isDeepStrictEqual(actual[key], expected[key]));
    if (keys.every(fits)) return undefined;
    class Comparison {}
    const [found, wanted] = [new Comparison(), new Comparison()];
    for (const key of keys) {
      if (key in actual) found[key] = actual[key];
      wanted[key] = fitsPattern(key) ? actual[key] : expected[key];
    }
    return differenceOf(found, wanted);
  }

  function faultInClass(actual, expected) {
    const start = `The error is expected to be an instance of "${expected.name}". Received `;
    if (!isError(actual)) return `${start}"${inspect(actual, { depth: -1 })}"`;
    const name = actual.constructor?.name || actual.name;
    const received = name === expected.name ? "an error with identical name but a different prototype." : `"${name}"`;
    return start + received + (actual.message ? `\n\nError message:\n\n${actual.message}` : "");
  }

  function faultByFunction(actual, expected) {
    if (expected.prototype !== undefined && actual instanceof expected) return undefined;
    if (Error.isPrototypeOf(expected)) return faultInClass(actual, expected);
    const verdict = expected.call({}, actual);
    if (verdict === true) return undefined;
    const name = expected.name ? `"${expected.name}" ` : "";
    const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : "";
    return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${caught}`;
  }

  function refuseAmbiguousMessage(actual, message) {
    const isObject = typeof actual === "object" && actual !== null;
    if ((isObject ? actual.message : actual) !== message) return;
    const reason = `The error ${isObject ? "message " : ""}"${message}" is identical to the message.`;
    throw errors().ERR_AMBIGUOUS_ARGUMENT("error/message", reason);
  }

  const nounFor = (method) => (method.name.endsWith("hrow") || method.name === "throws" ? "exception" : "rejection");

  function expectFailure(receiver, stackStartFn, actual, [expected, message], count) {
    if (typeof expected === "string" && count < 2) {
      refuseAmbiguousMessage(actual, expected);
      [expected, message] = [undefined, expected];
    } else if (expected !== undefined && expected !== null && Object(expected) !== expected) {
      throw errors().ERR_INVALID_ARG_TYPE("error", ["Object", "Error", "Function", "RegExp"], expected);
    }
    const details = { actual, expected, message, operator: stackStartFn.name, stackStartFn };
    if (actual === NOTHING_THROWN) {
      const name = expected?.name ? ` (${expected.name})` : "";
      message = `Missing expected ${nounFor(stackStartFn)}${name}${message ? `: ${message}` : "."}`;
      throw failure(receiver, { ...details, actual: undefined, message });
    }
    if (!expected) return;
    let generated;
    if (typeof expected === "function") {
      generated = faultByFunction(actual, expected);
    } else if (isRegExp(expected)) {
      generated = expected.test(String(actual)) ? undefined : describeMismatch(expected, String(actual));
    } else if (typeof actual === "object" && actual !== null) {
      generated = faultInProperties(actual, expected);
    } else {
      generated = differenceOf(actual, expected, message);
      details.message &&= generated;
    }
    if (generated !== undefined) throw failure(receiver, { ...details, generated });
  }

  function isOfKind(actual, expected) {
    if (isRegExp(expected)) return expected.test(String(actual));
    if (typeof expected !== "function") throw errors().ERR_INVALID_ARG_TYPE("expected", ["Function", "RegExp"], expected);
    if (expected.prototype !== undefined && actual instanceof expected) return true;
    return !Error.isPrototypeOf(expected) && expected.call({}, actual) === true;
  }

  function expectSuccess(receiver, stackStartFn, actual, [expected, message]) {
    if (actual === NOTHING_THROWN) return;
    if (typeof expected === "string") [expected, message] = [undefined, expected];
    if (expected && !isOfKind(actual, expected)) throw actual;
    message = `Got unwanted ${nounFor(stackStartFn)}${message ? `: ${message}` : "."}\nActual message: "${actual?.message}"`;
    throw failure(receiver, { actual, expected, message, operator: stackStartFn.name, stackStartFn });
  }

  const methods = {
    ok: truthChecker(),

    fail(message) {
      const generated = message === undefined ? "Failed" : undefined;
      throw failure(this, { message, generated, operator: "fail", stackStartFn: methods.fail });
    },

    match(text, pattern, message) {
      checkMatch(this, methods.match, text, pattern, message, true);
    },

    doesNotMatch(text, pattern, message) {
      checkMatch(this, methods.doesNotMatch, text, pattern, message, false);
    },

    throws(action, ...rest) {
      expectFailure(this, methods.throws, thrownBy(action), rest, rest.length);
    },

    async rejects(source, ...rest) {
      expectFailure(this, methods.rejects, await rejectionOf(source), rest, rest.length);
    },

    doesNotThrow(action, ...rest) {
      expectSuccess(this, methods.doesNotThrow, thrownBy(action), rest);
    },

    async doesNotReject(source, ...rest) {
      expectSuccess(this, methods.doesNotReject, await rejectionOf(source), rest);
    },

    ifError(actual) {
      if (actual === undefined || actual === null) return;
      const hasMessage = typeof actual === "object" && typeof actual.message === "string";
      const shown = hasMessage ? actual.message || (actual.constructor?.name ?? "") : inspect(actual);
      const message = `ifError got unwanted exception: ${shown}`;
      const error = failure(this, { actual, expected: null, message, operator: "ifError", stackStartFn: methods.ifError });
      // The frames of the original error follow, and stand for those that both have.
      const frames = typeof actual.stack === "string" ? actual.stack.match(/^ {4}at .*/gm) ?? [] : [];
      error.stack = [...error.stack.split("\n").filter((line) => !frames.includes(line)), ...frames].join("\n");
      throw error;
    },
  };
  for (const name in COMPARISONS) methods[name] = comparison(name, SYMBOLS[name] ?? name, COMPARISONS[name]);

  const strictMethods = {
    equal: methods.strictEqual,
    notEqual: methods.notStrictEqual,
    deepEqual: methods.deepStrictEqual,
    notDeepEqual: methods.notDeepStrictEqual,
  };

  function Assert(options) {
    if (!new.target) throw errors().ERR_CONSTRUCT_CALL_REQUIRED("Assert");
    options = { strict: true, ...options };
    if (options.diff !== undefined) errors().check.oneOf(options.diff, "options.diff", ["simple", "full"]);
    Object.defineProperty(this, OPTIONS, { value: options });
    this.AssertionError = load("node/assert_error").AssertionError;
    if (options.strict) Object.assign(this, strictMethods);
  }
  Object.assign(Assert.prototype, methods);

  const assert = truthChecker();
  const strict = truthChecker();
  Object.assign(strict, methods, strictMethods, { ok: assert, strict, Assert });
  Object.assign(assert, methods, { ok: assert, strict, Assert });
  for (const each of [assert, strict]) {
    load("node/lazy").defineLazily(each, { AssertionError: () => load("node/assert_error").AssertionError });
  }
  return assert;
};
