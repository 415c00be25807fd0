// What Node's tests use of their `common` module. The runner calls `conclude` when nothing is left to do.
"use strict";
const assert = require("assert");
const { inspect } = require("util");
const finalChecks = [];

function counted(action, count, isMinimum) {
  if (typeof action === "number") [action, count] = [undefined, action];
  action ??= () => {};
  count ??= 1;
  const origin = new Error();
  let calls = 0;
  finalChecks.push(() => {
    if (isMinimum ? calls < count : calls !== count) throw new Error(`${calls} calls, not ${count}: ${origin.stack}`);
  });
  function wrapper(...values) {
    calls++;
    return action.apply(this, values);
  }
  return Object.defineProperties(wrapper, { name: { value: action.name }, length: { value: action.length } });
}

function describe(value) {
  if (value === null || value === undefined) return value;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value === "object") {
    return value.constructor?.name ? `an instance of ${value.constructor.name}` : inspect(value, { depth: -1 });
  }
  const shown = inspect(value);
  return `type ${typeof value} (${shown.length > 28 ? `${shown.slice(0, 25)}...` : shown})`;
}

function getArrayBufferViews({ buffer, byteOffset, byteLength }) {
  const elements = "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64";
  const classes = [...elements.split(" ").map((name) => globalThis[`${name}Array`]), DataView];
  return classes
    .filter((View) => byteLength % (View.BYTES_PER_ELEMENT ?? 1) === 0)
    .map((View) => new View(buffer, byteOffset, byteLength / (View.BYTES_PER_ELEMENT ?? 1)));
}

// `wanted` is a message, a list of [message, code], or an object of messages by code.
function expectWarning(name, wanted, code) {
  if (typeof name !== "string") return Object.entries(name).forEach((entry) => expectWarning(...entry));
  const queue = typeof wanted === "string" ? [[wanted, code]]
    : !Array.isArray(wanted) ? Object.entries(wanted).map((entry) => entry.reverse())
    : Array.isArray(wanted[0]) ? [...wanted] : [wanted];
  const onWarning = counted((warning) => {
    const [message, code] = queue.shift();
    assert.throws(() => { throw warning; }, { message });
    assert.strictEqual(warning.code, code);
  }, queue.length);
  process.on("warning", (warning) => warning.name === name && onWarning(warning));
}

function skip(reason) {
  throw new Error(`Skipped: ${reason}`);
}

module.exports = {
  hasCrypto: true,
  hasIntl: true,
  enoughTestMem: true,
  isWindows: process.platform === "win32",
  isLinux: process.platform === "linux",
  isMacOS: process.platform === "darwin",
  isMainThread: true,
  allowGlobals() {},
  expectWarning,
  expectsError: (expected, count) => counted((error) => !assert.throws(() => { throw error; }, expected), count),
  getArrayBufferViews,
  getBufferSources: (bytes) => [...getArrayBufferViews(bytes), new Uint8Array(bytes).buffer],
  getTTYfd: () => 1,
  invalidArgTypeHelper: (value) => ` Received ${describe(value)}`,
  mustCall: (action, count) => counted(action, count, false),
  mustCallAtLeast: (action, count) => counted(action, count, true),
  mustNotCall: (message) => function mustNotCall() { assert.fail(message || "It should not have been called"); },
  mustNotMutateObjectDeep: (value) => value,
  mustSucceed: (action, count) => counted(function (error, ...values) {
    assert.ifError(error);
    return action?.apply(this, values);
  }, count),
  spawnPromisified: (...values) => require("child_process").spawn(...values),
  escapePOSIXShell: (parts, ...values) => [String.raw({ raw: parts }, ...values)],
  platformTimeout: (milliseconds) => milliseconds,
  printSkipMessage() {},
  skip,
  skipIf32Bits() {},
  skipIfDumbTerminal() {},

  // So that what the test throws may reach a listener for "uncaughtException".
  runAsTask: (path) => void setImmediate(() => require(path)),

  conclude() {
    process.emit?.("exit", 0);
    for (const check of finalChecks) check();
  },
};
