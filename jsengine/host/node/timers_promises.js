// https://nodejs.org/api/timers.html#timers-promises-api
"use strict";
(host, load) => {
  const timers = load("web/timers");
  const errors = () => load("node/errors");
  const NO_OPTIONS = {};
  const PERMISSION = Symbol();

  function checkArguments(delay, options) {
    if (delay !== undefined && typeof delay !== "number") errors().check.number(delay, "delay");
    if (options === NO_OPTIONS) return;
    const { check, abortedBy } = errors();
    check.object(options, "options");
    check.signal(options.signal, "options.signal");
    if (options.ref !== undefined) check.boolean(options.ref, "options.ref");
    if (options.signal?.aborted) throw abortedBy(options.signal);
  }

  // `start(callback)` gives a Timeout or an Immediate.
  function promiseOf(start, delay, value, options) {
    return new Promise((resolve, reject) => {
      checkArguments(delay, options);
      const { signal, ref = true } = options;
      const timer = start(() => {
        signal?.removeEventListener("abort", abort);
        resolve(value);
      }, delay);
      function abort() {
        timer[Symbol.dispose]();
        reject(errors().abortedBy(signal));
      }
      if (!ref) timer.unref();
      signal?.addEventListener("abort", abort, { once: true });
    });
  }

  const setTimeout = (delay, value, options = NO_OPTIONS) => promiseOf(timers.setTimeout, delay, value, options);
  const setImmediate = (value, options = NO_OPTIONS) =>
    promiseOf((callback) => timers.setImmediate(callback), undefined, value, options);

  async function* setInterval(delay, value, options = NO_OPTIONS) {
    checkArguments(delay, options);
    const { signal, ref = true } = options;
    let turnsOwed = 0;
    let wake = () => {};
    const timer = timers.setInterval(() => wake(turnsOwed++), delay);
    const abort = () => wake(timer.close());
    if (!ref) timer.unref();
    signal?.addEventListener("abort", abort, { once: true });
    try {
      for (;;) {
        for (; turnsOwed > 0; turnsOwed--) yield value;
        if (signal?.aborted) throw errors().abortedBy(signal);
        await new Promise((resolve) => (wake = resolve));
      }
    } finally {
      timer.close();
      signal?.removeEventListener("abort", abort);
    }
  }

  class Scheduler {
    #isScheduler;

    constructor(permission) {
      if (permission !== PERMISSION) throw errors().ERR_ILLEGAL_CONSTRUCTOR();
    }

    static #require(receiver) {
      if (!(#isScheduler in Object(receiver))) throw errors().ERR_INVALID_THIS("Scheduler");
    }

    yield() {
      Scheduler.#require(this);
      return setImmediate();
    }

    wait(delay, options) {
      Scheduler.#require(this);
      return setTimeout(delay, undefined, options);
    }
  }

  return { setTimeout, setImmediate, setInterval, scheduler: new Scheduler(PERMISSION) };
};
