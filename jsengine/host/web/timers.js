// https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#timers, and Node's additions to them.
// The queue itself is native, and knows each timer by a number.
"use strict";
(host, load) => {
  const LONGEST_DELAY = 2 ** 31 - 1;
  const IMMEDIATELY = 0;
  const { apply } = Reflect;
  const { trunc } = Math;
  const { start, clear, setReferenced, enqueueTick, getAsyncContext, setAsyncContext, setUncaughtHandler } =
    host.queue();
  const isNode = host.isNode();
  // Counted here, so that a context from a snapshot gives out no number that its scripts already hold.
  let lastId = 0;
  const warned = new Set();
  const uncaughtHandlers = [];

  function requireFunction(callback) {
    if (typeof callback === "function") return;
    if (isNode) load("node/errors").check.function(callback, "callback");
    throw new TypeError("The callback of a timer must be a function");
  }

  function warnOfDelay(delay) {
    const [type, fault] =
      delay > 0 ? ["TimeoutOverflowWarning", "does not fit into a 32-bit signed integer"]
      : delay < 0 ? ["TimeoutNegativeWarning", "is a negative number"]
      : ["TimeoutNaNWarning", "is not a number"];
    if (warned.has(type)) return;
    if (!(delay > 0)) warned.add(type);
    load("node/process").emitWarning(`${delay} ${fault}.\nTimeout duration was set to 1.`, type);
  }

  // As in Node, the shortest delay is a millisecond.
  function usableDelay(delay) {
    delay = +delay;
    if (delay >= 1 && delay <= LONGEST_DELAY) return delay;
    if (isNode && !(delay >= 0 && delay < 1)) warnOfDelay(delay);
    return 1;
  }

  const withValues = (callback, receiver, values) => () => apply(callback, receiver, values);

  function startNumbered(callback, delay, values, repeats, isReferenced) {
    requireFunction(callback);
    delay = trunc(usableDelay(delay));
    if (values.length) callback = withValues(callback, globalThis, values);
    start(++lastId, callback, globalThis, delay, repeats, isReferenced);
    return lastId;
  }

  function clearNumbered(id) {
    if ((typeof id === "number" || typeof id === "string") && +id >= 1) clear(+id);
  }

  // The properties that start with `_` are read, and sometimes written, by packages.
  class Timeout {
    #id = ++lastId;
    #isReferenced = true;
    #repeats = false;
    #asyncContext = getAsyncContext();

    constructor(callback, delay, values, repeats) {
      requireFunction(callback);
      this._idleTimeout = delay = usableDelay(delay);
      this._onTimeout = callback;
      this._timerArgs = values;
      this._repeat = repeats ? delay : null;
      this._destroyed = false;
      this.#start();
    }

    #start() {
      this.#repeats = this._repeat !== null;
      this._destroyed = false;
      start(this.#id, Timeout.#fire, this, trunc(this._idleTimeout) || 1, this.#repeats, this.#isReferenced);
    }

    static #fire = function () {
      const callback = this._onTimeout;
      if (!callback || this._idleTimeout < 0) return void this.close();
      setAsyncContext(this.#asyncContext);
      try {
        if (this._timerArgs === undefined) this._onTimeout();
        else apply(callback, this, this._timerArgs);
      } finally {
        this.#finishTurn();
      }
    };

    #finishTurn() {
      if (this._destroyed) return;
      if (this._repeat && !(this.#repeats && this._repeat === this._idleTimeout) && this._idleTimeout > 0) {
        this._idleTimeout = usableDelay(this._repeat);
        this.refresh();
      } else if (this.#repeats) {
        if (!this._repeat || this._idleTimeout < 0) this.close();
      } else {
        // It is pending again if its callback refreshed it.
        this._destroyed = !setReferenced(this.#id, this.#isReferenced);
      }
    }

    refresh() {
      clear(this.#id);
      if (this._onTimeout && this._idleTimeout > 0) this.#start();
      return this;
    }

    ref() {
      setReferenced(this.#id, (this.#isReferenced = true));
      return this;
    }

    unref() {
      setReferenced(this.#id, (this.#isReferenced = false));
      return this;
    }

    hasRef() {
      return this.#isReferenced;
    }

    close() {
      Timeout.clear(this);
      return this;
    }

    [Symbol.dispose]() {
      Timeout.clear(this);
    }

    [Symbol.toPrimitive]() {
      return this.#id;
    }

    static clear(timer) {
      if (typeof timer !== "object" || timer === null) return clearNumbered(timer);
      if (!(#id in timer)) return;
      clear(timer.#id);
      timer._idleTimeout = -1;
      timer._onTimeout = null;
      timer._destroyed = true;
    }
  }

  class Immediate {
    #id = ++lastId;
    #isReferenced = true;

    constructor(callback, values) {
      requireFunction(callback);
      this._onImmediate = callback;
      this._argv = values;
      this._destroyed = false;
      start(this.#id, Immediate.#fire, this, IMMEDIATELY, false, true);
    }

    static #fire = function () {
      const callback = this._onImmediate;
      this._onImmediate = null;
      this._destroyed = true;
      if (callback) apply(callback, this, this._argv ?? NO_VALUES);
    };

    ref() {
      setReferenced(this.#id, (this.#isReferenced = true));
      return this;
    }

    unref() {
      setReferenced(this.#id, (this.#isReferenced = false));
      return this;
    }

    hasRef() {
      return this.#isReferenced && !this._destroyed;
    }

    [Symbol.dispose]() {
      Immediate.clear(this);
    }

    static clear(immediate) {
      if (typeof immediate !== "object" || immediate === null || !(#id in immediate)) return;
      clear(immediate.#id);
      immediate._onImmediate = null;
      immediate._destroyed = true;
    }
  }

  const NO_VALUES = [];
  const unlessEmpty = (values) => (values.length ? values : undefined);
  const timers = isNode
    ? {
        setTimeout: (callback, delay = 1, ...values) => new Timeout(callback, delay, unlessEmpty(values), false),
        setInterval: (callback, delay = 1, ...values) => new Timeout(callback, delay, unlessEmpty(values), true),
      }
    : {
        setTimeout: (callback, delay = 1, ...values) => startNumbered(callback, delay, values, false, true),
        setInterval: (callback, delay = 1, ...values) => startNumbered(callback, delay, values, true, true),
      };
  const exports = {
    ...timers,
    clearTimeout: (timer) => Timeout.clear(timer),
    clearInterval: (timer) => Timeout.clear(timer),
    setImmediate: (callback, ...values) => new Immediate(callback, unlessEmpty(values)),
    clearImmediate: (immediate) => Immediate.clear(immediate),
    setUnrefTimeout: (callback, delay) => startNumbered(callback, delay, NO_VALUES, false, false),
    nextTick(callback, ...values) {
      requireFunction(callback);
      if (values.length === 0) enqueueTick(callback);
      else if (values.length === 1) enqueueTick(callback, values[0]);
      else enqueueTick(withValues(callback, undefined, values));
    },
    queueMicrotask: load("natives").queueMicrotask,
    getAsyncContext,
    setAsyncContext,
    // Both `process` and the global object's events have one. The first that returns true has dealt with the error.
    setUncaughtHandler(handler) {
      uncaughtHandlers.push(handler);
      setUncaughtHandler((error, promise) => uncaughtHandlers.some((each) => each(error, promise)));
    },
    performance: { now: () => host.now(), get timeOrigin() { return host.timeOrigin(); } },
  };

  if (isNode) {
    for (const name of ["setTimeout", "setImmediate"]) {
      const get = () => load("node/timers_promises")[name];
      Object.defineProperty(exports[name], Symbol.for("nodejs.util.promisify.custom"), { enumerable: true, get });
    }
  }
  return exports;
};
