// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers
"use strict";
(host, load) => {
  const LONGEST_DELAY = 2 ** 31 - 1;
  // Counted here, so that a context from a snapshot gives out no number that its scripts already hold.
  let lastId = 0;

  function start(callback, delay, values, repeats) {
    if (typeof callback !== "function") throw new TypeError("The callback of a timer must be a function");
    delay = Math.trunc(delay);
    // As in Node, the shortest delay is a millisecond.
    if (!(delay >= 1 && delay <= LONGEST_DELAY)) delay = 1;
    host.start(++lastId, () => void Reflect.apply(callback, globalThis, values), delay, repeats);
    return lastId;
  }

  function clear(id) {
    if (Number.isInteger(+id)) host.clear(+id);
  }

  return {
    setTimeout: (callback, delay = 0, ...values) => start(callback, delay, values, false),
    setInterval: (callback, delay = 0, ...values) => start(callback, delay, values, true),
    clearTimeout: (id) => clear(id),
    clearInterval: (id) => clear(id),
    queueMicrotask: load("natives").queueMicrotask,
    performance: { now: () => host.now(), get timeOrigin() { return host.timeOrigin(); } },
  };
};
