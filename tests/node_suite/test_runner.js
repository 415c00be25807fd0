// As much of `node:test` as Node's tests of its modules use. The cases run one after another.
"use strict";
const { mustCall } = require("../common");
let previous = Promise.resolve();

function mockFunction(action = () => {}) {
  const calls = [];
  function mocked(...values) {
    calls.push({ arguments: values, this: this });
    return action.apply(this, values);
  }
  return Object.assign(mocked, { mock: { calls, callCount: () => calls.length } });
}

async function run(values) {
  if (values.some((value) => value?.skip)) return;
  const body = values.find((value) => typeof value === "function");
  const context = { assert: require("assert"), mock: { fn: mockFunction }, test: (...inner) => run(inner) };
  await (body.length < 2 ? body(context) : new Promise((resolve) => body(context, resolve)));
}

function test(...values) {
  const report = (error) => process.nextTick(() => { throw error; });
  return (previous = previous.then(() => run(values)).catch(report).then(mustCall()));
}

function describe(...values) {
  if (!values.some((value) => value?.skip)) values.at(-1)();
}

module.exports = Object.assign(test, { test, it: test, describe, suite: describe });
