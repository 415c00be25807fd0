// The globals that the scripts in tests/js check their results with.
(function () {
  "use strict";
  // Scripts may replace any builtin, so keep what is needed here.
  const { is, keys, hasOwn } = Object;
  const { isArray } = Array;
  const { apply } = Reflect;
  const { stringify } = JSON;
  const { includes } = String.prototype;
  const { toString } = Object.prototype;
  const Failure = Error;
  const isObject = (value) => typeof value === "object" && value !== null;
  const tagOf = (value) => apply(toString, value, []);

  function show(value) {
    if (is(value, -0)) return "-0";
    if (typeof value === "bigint") return `${value}n`;
    try {
      return isObject(value) || typeof value === "string" ? stringify(value) : String(value);
    } catch {
      return tagOf(value);
    }
  }

  // What a builtin object holds besides its properties.
  function contentsOf(object) {
    switch (tagOf(object)) {
      case "[object Map]":
      case "[object Set]":
        return [...object];
      case "[object Date]":
        return object.getTime();
      case "[object RegExp]":
        return String(object);
      default:
        return isArray(object) ? object.length : undefined;
    }
  }

  // Returns where and how the values differ, or undefined.
  function difference(actual, expected, path) {
    if (is(actual, expected)) return undefined;
    const mismatch = () => `${path}: expected ${show(expected)}, got ${show(actual)}`;
    if (!isObject(actual) || !isObject(expected)) return mismatch();
    if (difference(contentsOf(actual), contentsOf(expected), path)) return mismatch();
    const names = keys(expected);
    if (keys(actual).length !== names.length) return mismatch();
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      const found = hasOwn(actual, name) ? difference(actual[name], expected[name], `${path}[${name}]`) : mismatch();
      if (found) return found;
    }
    return undefined;
  }

  globalThis.assert = function assert(condition, message = "assertion failed") {
    if (!condition) throw new Failure(message);
  };

  globalThis.assertEqual = function assertEqual(actual, expected, label = "value") {
    const found = difference(actual, expected, label);
    if (found) throw new Failure(found);
  };

  globalThis.assertThrows = function assertThrows(errorClass, action, messagePart = "") {
    try {
      action();
    } catch (error) {
      if (!(error instanceof errorClass)) throw new Failure(`expected ${errorClass.name}, got ${String(error)}`);
      if (messagePart && !apply(includes, error.message, [messagePart])) {
        throw new Failure(`expected a message with ${show(messagePart)}, got ${show(error.message)}`);
      }
      return error;
    }
    throw new Failure(`expected ${errorClass.name}, but nothing was thrown`);
  };
})();
