// https://nodejs.org/api/async_context.html
// The engine carries one value from whatever starts asynchronous work to that work. Here it is a frame: a Map from
// each AsyncLocalStorage to its store, which is copied and never changed. Hooks are accepted and never called.
"use strict";
(host, load) => {
  const { getAsyncContext, setAsyncContext } = load("web/timers");
  const errors = () => load("node/errors");
  const { apply } = Reflect;
  const TOP_LEVEL_ID = 1;
  let lastId = TOP_LEVEL_ID;
  const topLevel = { resource: {}, id: TOP_LEVEL_ID, triggerId: 0 };
  let running = topLevel;

  function runInFrame(frame, callback, receiver, values) {
    const outer = getAsyncContext();
    setAsyncContext(frame);
    try {
      return apply(callback, receiver, values);
    } finally {
      setAsyncContext(outer);
    }
  }

  function requireFunction(value, name) {
    if (typeof value !== "function") errors().check.function(value, name);
  }

  function withLengthOf(original, bound) {
    return Object.defineProperty(bound, "length", { value: original.length, configurable: true });
  }

  class AsyncLocalStorage {
    #defaultValue;
    #name = "";

    constructor(options = {}) {
      if (typeof options !== "object" || options === null) errors().check.object(options, "options");
      this.#defaultValue = options.defaultValue;
      if (options.name !== undefined) this.#name = `${options.name}`;
    }

    static bind(callback) {
      return AsyncResource.bind(callback);
    }

    static snapshot() {
      const frame = getAsyncContext();
      return (callback, ...values) => runInFrame(frame, callback, undefined, values);
    }

    get name() {
      return this.#name;
    }

    #frameWith(store) {
      return new Map(getAsyncContext()).set(this, store);
    }

    getStore() {
      const frame = getAsyncContext();
      return frame?.has(this) ? frame.get(this) : this.#defaultValue;
    }

    enterWith(store) {
      setAsyncContext(this.#frameWith(store));
    }

    run(store, callback, ...values) {
      const outer = getAsyncContext();
      const outerStore = this.getStore();
      const inner = this.#frameWith(store);
      setAsyncContext(inner);
      try {
        return apply(callback, null, values);
      } finally {
        // What the callback entered in other storages stays.
        setAsyncContext(getAsyncContext() === inner ? outer : this.#frameWith(outerStore));
      }
    }

    exit(callback, ...values) {
      return this.run(undefined, callback, ...values);
    }

    withScope(store) {
      const outerStore = this.getStore();
      let isOpen = true;
      const dispose = () => {
        if (isOpen) this.enterWith(outerStore);
        isOpen = false;
      };
      this.enterWith(store);
      return { dispose, [Symbol.dispose]: dispose };
    }

    disable() {
      getAsyncContext()?.delete(this);
    }
  }

  class AsyncResource {
    #frame = getAsyncContext();
    #identity;

    constructor(type, options = {}) {
      if (typeof type !== "string") errors().check.string(type, "type");
      const triggerId = typeof options === "number" ? options : (options.triggerAsyncId ?? running.id);
      if (!Number.isSafeInteger(triggerId) || triggerId < -1) {
        throw errors().coded(RangeError, "ERR_INVALID_ASYNC_ID", `Invalid triggerAsyncId value: ${triggerId}`);
      }
      this.#identity = { resource: this, id: ++lastId, triggerId };
    }

    static bind(callback, type, receiver) {
      requireFunction(callback, "fn");
      return new AsyncResource(type || callback.name || "bound-anonymous-fn").bind(callback, receiver);
    }

    runInAsyncScope(callback, receiver, ...values) {
      const outer = running;
      running = this.#identity;
      try {
        return runInFrame(this.#frame, callback, receiver, values);
      } finally {
        running = outer;
      }
    }

    bind(callback, receiver) {
      requireFunction(callback, "fn");
      const resource = this;
      return withLengthOf(callback, function bound(...values) {
        return resource.runInAsyncScope(callback, receiver === undefined ? this : receiver, ...values);
      });
    }

    emitDestroy() {
      return this;
    }

    asyncId() {
      return this.#identity.id;
    }

    triggerAsyncId() {
      return this.#identity.triggerId;
    }
  }

  class AsyncHook {
    constructor(callbacks) {
      for (const name of ["init", "before", "after", "destroy", "promiseResolve"]) {
        if (callbacks[name] !== undefined && typeof callbacks[name] !== "function") {
          throw errors().coded(TypeError, "ERR_ASYNC_CALLBACK", `hook.${name} must be a function`);
        }
      }
    }

    enable() {
      return this;
    }

    disable() {
      return this;
    }
  }

  return {
    AsyncLocalStorage,
    AsyncResource,
    createHook: (callbacks) => new AsyncHook(callbacks),
    executionAsyncId: () => running.id,
    triggerAsyncId: () => running.triggerId,
    executionAsyncResource: () => running.resource,
    asyncWrapProviders: Object.freeze({ __proto__: null }),
  };
};
