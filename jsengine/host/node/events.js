// https://nodejs.org/api/events.html
// Packages read `_events`, so it has the form that they expect: for each name, one function or an array of several.
// An array only ever grows at its end and is replaced otherwise, so `emit` can walk it without making a copy.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");
  const errorMonitor = Symbol("events.errorMonitor");
  const REJECTION = Symbol.for("nodejs.rejection");
  const CAPTURES = Symbol("kCapture");
  // The limits set for EventTargets, which have no field for one.
  const targetLimits = new WeakMap();
  let defaultMaxListeners = 10;

  // It is no class because old packages write `EventEmitter.call(this)`.
  function EventEmitter(options) {
    EventEmitter.init.call(this, options);
  }

  // The table of a stream has its usual names from the start and keeps them, so that all streams' have one shape.
  function StreamEvents() {
    this.close = undefined;
    this.error = undefined;
    this.prefinish = undefined;
    this.finish = undefined;
    this.drain = undefined;
    this.data = undefined;
    this.end = undefined;
    this.readable = undefined;
    this.unpipe = undefined;
  }
  StreamEvents.prototype = { __proto__: null };
  const STREAM_EVENTS = new Set(Reflect.ownKeys(new StreamEvents()));

  const emptyTable = () => ({ __proto__: null });
  const asList = (entry) => (entry === undefined ? [] : typeof entry === "function" ? [entry] : [...entry]);
  const unwrapped = (listener) => listener.listener ?? listener;
  const limitOf = (emitter) => emitter._maxListeners ?? defaultMaxListeners;
  const isEventTarget = (value) => typeof value?.addEventListener === "function";
  const notAnEmitter = (name, value) => errors().ERR_INVALID_ARG_TYPE(name, ["EventEmitter", "EventTarget"], value);

  function checkListener(listener) {
    if (typeof listener !== "function") errors().check.function(listener, "listener");
  }

  function checkLimit(limit, name) {
    return typeof limit === "number" && limit >= 0 ? limit : errors().check.number(limit, name, 0);
  }

  function warnOfLeak(emitter, type, count) {
    const name = load("web/inspect").inspect(emitter, { depth: -1 });
    const warning = new Error(
      `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ${name}. ` +
        `MaxListeners is ${limitOf(emitter)}. Use emitter.setMaxListeners() to increase limit`,
    );
    Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type, count });
    load("node/process").emitWarning(warning);
  }

  function replaceList(table, type, list) {
    if (table[type].warned) list.warned = true;
    table[type] = list;
  }

  function subscribe(emitter, type, listener, isFirst) {
    checkListener(listener);
    if (emitter._events === undefined) forgetListeners(emitter);
    else if (emitter._events.newListener !== undefined) emitter.emit("newListener", type, unwrapped(listener));
    const table = emitter._events;
    const entry = table[type];
    if (entry === undefined) {
      table[type] = listener;
      emitter._eventsCount++;
      return emitter;
    }
    if (isFirst) replaceList(table, type, [listener, ...asList(entry)]);
    else if (typeof entry === "function") table[type] = [entry, listener];
    else entry.push(listener);
    const list = table[type];
    const limit = limitOf(emitter);
    if (limit > 0 && list.length > limit && !list.warned) {
      list.warned = true;
      warnOfLeak(emitter, type, list.length);
    }
    return emitter;
  }

  function forgetListeners(emitter) {
    emitter._events = emptyTable();
    emitter._eventsCount = 0;
  }

  function forgetType(emitter, type) {
    emitter._eventsCount--;
    if (emitter._events instanceof StreamEvents && STREAM_EVENTS.has(type)) emitter._events[type] = undefined;
    else delete emitter._events[type];
  }

  function firingOnce(emitter, type, listener) {
    checkListener(listener);
    let hasFired = false;
    function onceWrapper(...values) {
      if (hasFired) return undefined;
      hasFired = true;
      emitter.removeListener(type, onceWrapper);
      return listener.apply(emitter, values);
    }
    onceWrapper.listener = listener;
    return onceWrapper;
  }

  function routeRejection(emitter, error, type, values) {
    if (typeof emitter[REJECTION] === "function") return void emitter[REJECTION](error, type, ...values);
    // An "error" listener that rejects too must not start an endless round.
    const captures = emitter[CAPTURES];
    emitter[CAPTURES] = false;
    try {
      emitter.emit("error", error);
    } finally {
      emitter[CAPTURES] = captures;
    }
  }

  function watchResult(emitter, result, type, values) {
    try {
      const then = result.then;
      if (typeof then !== "function") return;
      then.call(result, undefined, (error) => load("web/timers").nextTick(routeRejection, emitter, error, type, values));
    } catch (error) {
      emitter.emit("error", error);
    }
  }

  function unhandled(reason) {
    if (reason instanceof Error) return reason;
    let shown;
    try {
      shown = load("web/inspect").inspect(reason);
    } catch {
      shown = reason;
    }
    return Object.assign(errors().ERR_UNHANDLED_ERROR(shown), { context: reason });
  }

  Object.assign(EventEmitter.prototype, {
    _events: undefined,
    _eventsCount: 0,
    _maxListeners: undefined,

    setMaxListeners(limit) {
      this._maxListeners = checkLimit(limit, "setMaxListeners");
      return this;
    },

    getMaxListeners() {
      return limitOf(this);
    },

    emit(type, ...values) {
      if (type === "error") {
        if (this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...values);
        if (this._events?.error === undefined) throw unhandled(values[0]);
      }
      const entry = this._events?.[type];
      if (entry === undefined) return false;
      const isSingle = typeof entry === "function";
      for (let index = 0, count = isSingle ? 1 : entry.length; index < count; index++) {
        const result = (isSingle ? entry : entry[index]).apply(this, values);
        if (result !== undefined && result !== null && this[CAPTURES]) watchResult(this, result, type, values);
      }
      return true;
    },

    addListener(type, listener) {
      return subscribe(this, type, listener, false);
    },

    prependListener(type, listener) {
      return subscribe(this, type, listener, true);
    },

    once(type, listener) {
      this.on(type, firingOnce(this, type, listener));
      return this;
    },

    prependOnceListener(type, listener) {
      this.prependListener(type, firingOnce(this, type, listener));
      return this;
    },

    removeListener(type, listener) {
      checkListener(listener);
      const table = this._events;
      const entry = table?.[type];
      if (entry === undefined) return this;
      if (typeof entry === "function") {
        if (entry !== listener && entry.listener !== listener) return this;
        forgetType(this, type);
      } else {
        let index = entry.length - 1;
        while (index >= 0 && entry[index] !== listener && entry[index].listener !== listener) index--;
        if (index < 0) return this;
        if (entry.length === 2) table[type] = entry[1 - index];
        else replaceList(table, type, entry.toSpliced(index, 1));
      }
      if (table.removeListener !== undefined) this.emit("removeListener", type, unwrapped(listener));
      return this;
    },

    removeAllListeners(type) {
      const table = this._events;
      if (table === undefined) return this;
      const isWatched = table.removeListener !== undefined;
      if (arguments.length === 0) {
        if (isWatched) {
          for (const name of Reflect.ownKeys(table)) if (name !== "removeListener") this.removeAllListeners(name);
          this.removeAllListeners("removeListener");
        }
        forgetListeners(this);
      } else if (isWatched) {
        for (const listener of asList(table[type]).reverse()) this.removeListener(type, listener);
      } else if (table[type] !== undefined) {
        forgetType(this, type);
      }
      return this;
    },

    listeners(type) {
      return asList(this._events?.[type]).map(unwrapped);
    },

    rawListeners(type) {
      return asList(this._events?.[type]);
    },

    listenerCount(type, listener) {
      const entry = this._events?.[type];
      if (entry === undefined) return 0;
      if (listener === undefined || listener === null) return typeof entry === "function" ? 1 : entry.length;
      return asList(entry).filter((each) => each === listener || each.listener === listener).length;
    },

    eventNames() {
      return this._eventsCount > 0 ? Reflect.ownKeys(this._events).filter((type) => this._events[type] !== undefined) : [];
    },
  });
  EventEmitter.prototype.on = EventEmitter.prototype.addListener;
  EventEmitter.prototype.off = EventEmitter.prototype.removeListener;
  Object.defineProperty(EventEmitter.prototype, CAPTURES, { value: false, writable: true });

  const { emit } = EventEmitter.prototype;

  // `stream.emit("data", chunk)`, which is called for every chunk.
  function emitData(stream, chunk) {
    const listener = stream._events.data;
    if (typeof listener === "function" && stream.emit === emit && !stream[CAPTURES]) listener.call(stream, chunk);
    else stream.emit("data", chunk);
  }

  // Listens to an emitter or an EventTarget, and returns the function that stops it.
  function listen(source, type, listener) {
    if (typeof source?.on === "function") {
      source.on(type, listener);
      return () => void source.removeListener(type, listener);
    }
    if (!isEventTarget(source)) throw errors().ERR_INVALID_ARG_TYPE("emitter", "EventEmitter", source);
    source.addEventListener(type, listener);
    return () => void source.removeEventListener(type, listener);
  }

  // Another listener's stopImmediatePropagation does not keep this one from running.
  function listenForAbort(signal, listener) {
    signal.addEventListener("abort", listener, { once: true, [Symbol.for("jsengine.unstoppable")]: true });
    return () => void signal.removeEventListener("abort", listener);
  }

  function signalIn(options) {
    const { check, abortedBy } = errors();
    const signal = check.signal(check.object(options, "options").signal, "options.signal");
    if (signal?.aborted) throw abortedBy(signal);
    return signal;
  }

  // Calls `fail` when the source emits an error or the signal aborts, and returns the functions that stop that.
  function listenForFailure(source, type, signal, fail) {
    const stops = [];
    if (type !== "error" && typeof source.on === "function") stops.push(listen(source, "error", fail));
    if (signal) stops.push(listenForAbort(signal, () => fail(errors().abortedBy(signal))));
    return stops;
  }

  async function once(source, type, options) {
    const signal = options === undefined ? undefined : signalIn(options);
    return new Promise((resolve, reject) => {
      const settleBy = (settle, outcome) => {
        for (const stop of stops) stop();
        settle(outcome);
      };
      const stops = [listen(source, type, (...values) => settleBy(resolve, values))];
      stops.push(...listenForFailure(source, type, signal, (error) => settleBy(reject, error)));
    });
  }

  function on(source, type, options = {}) {
    const { check, ERR_INVALID_ARG_TYPE } = errors();
    const signal = signalIn(options);
    const most = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
    const least = options.lowWaterMark ?? options.lowWatermark ?? 1;
    check.integer(most, "options.highWaterMark", 1);
    check.integer(least, "options.lowWaterMark", 1);
    const { Queue } = load("node/queue");
    const events = new Queue();
    const waiting = new Queue();
    let failure = null;
    let isPaused = false;
    let isClosed = false;

    function receive(...value) {
      if (waiting.length) return waiting.shift().resolve({ value, done: false });
      events.push(value);
      if (!isPaused && events.length > most) {
        isPaused = true;
        source.pause();
      }
    }

    function close() {
      isClosed = true;
      for (const stop of stops.splice(0)) stop();
      while (waiting.length) waiting.shift().resolve({ value: undefined, done: true });
      return Promise.resolve({ value: undefined, done: true });
    }

    function fail(error) {
      if (waiting.length) waiting.shift().reject(error);
      else failure = { error };
      close();
    }

    const stops = [listen(source, type, receive), ...listenForFailure(source, type, signal, fail)];
    for (const closing of options.close ?? []) stops.push(listen(source, closing, close));

    return {
      __proto__: Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype)),
      next() {
        if (events.length) {
          const value = events.shift();
          if (isPaused && events.length < least) {
            isPaused = false;
            source.resume();
          }
          return Promise.resolve({ value, done: false });
        }
        if (failure) {
          const rejected = Promise.reject(failure.error);
          failure = null;
          return rejected;
        }
        return isClosed ? close() : new Promise((resolve, reject) => waiting.push({ resolve, reject }));
      },
      return: close,
      throw(error) {
        if (!(error instanceof Error)) throw ERR_INVALID_ARG_TYPE("EventEmitter.AsyncIterator", "Error", error);
        fail(error);
      },
    };
  }

  function defineAsyncResourceEmitter() {
    const { AsyncResource } = load("node/async_hooks");
    return class EventEmitterAsyncResource extends EventEmitter {
      #resource;

      constructor(options = undefined) {
        const name = typeof options === "string" ? options : options?.name;
        if (new.target === EventEmitterAsyncResource) errors().check.string(name, "options.name");
        super(options);
        this.#resource = new AsyncResource(name || new.target.name, typeof options === "string" ? {} : options);
        Object.defineProperty(this.#resource, "eventEmitter", { value: this });
      }

      emit(...values) { return this.#resource.runInAsyncScope(super.emit, this, ...values); }
      emitDestroy() { this.#resource.emitDestroy(); }
      get asyncId() { return this.#resource.asyncId(); }
      get triggerAsyncId() { return this.#resource.triggerAsyncId(); }
      get asyncResource() { return this.#resource; }
    };
  }
  let asyncResourceEmitter;

  const statics = {
    EventEmitter,
    usingDomains: false,
    captureRejectionSymbol: REJECTION,
    errorMonitor,
    once,
    on,

    init(options) {
      if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) forgetListeners(this);
      this._maxListeners = this._maxListeners || undefined;
      this[CAPTURES] = options?.captureRejections
        ? errors().check.boolean(options.captureRejections, "options.captureRejections")
        : EventEmitter.prototype[CAPTURES];
    },

    get captureRejections() {
      return EventEmitter.prototype[CAPTURES];
    },
    set captureRejections(value) {
      EventEmitter.prototype[CAPTURES] = errors().check.boolean(value, "EventEmitter.captureRejections");
    },
    get defaultMaxListeners() {
      return defaultMaxListeners;
    },
    set defaultMaxListeners(limit) {
      defaultMaxListeners = checkLimit(limit, "defaultMaxListeners");
    },
    get EventEmitterAsyncResource() {
      return (asyncResourceEmitter ??= defineAsyncResourceEmitter());
    },

    addAbortListener(signal, listener) {
      errors().check.signal(signal ?? null, "signal");
      checkListener(listener);
      if (!signal.aborted) return { __proto__: null, [Symbol.dispose]: listenForAbort(signal, listener) };
      load("natives").queueMicrotask(() => listener());
      return { __proto__: null, [Symbol.dispose]() {} };
    },

    getEventListeners(source, type) {
      if (typeof source?.listeners === "function") return source.listeners(type);
      if (!isEventTarget(source)) throw notAnEmitter("emitter", source);
      return load("web/events").listenersOf(source, type);
    },

    listenerCount(source, type) {
      if (typeof source?.listenerCount === "function") return source.listenerCount(type);
      return statics.getEventListeners(source, type).length;
    },

    getMaxListeners(source) {
      if (typeof source?.getMaxListeners === "function") return limitOf(source);
      if (!isEventTarget(source)) throw notAnEmitter("emitter", source);
      return targetLimits.get(source) ?? ("aborted" in source ? 0 : defaultMaxListeners);
    },

    setMaxListeners(limit = defaultMaxListeners, ...sources) {
      checkLimit(limit, "setMaxListeners");
      if (sources.length === 0) defaultMaxListeners = limit;
      for (const source of sources) {
        if (isEventTarget(source)) targetLimits.set(source, limit);
        else if (typeof source?.setMaxListeners === "function") source.setMaxListeners(limit);
        else throw notAnEmitter("eventTargets", source);
      }
    },
  };
  Object.defineProperty(EventEmitter, Symbol.for("jsengine.streams"), { value: { StreamEvents, emitData } });
  return Object.defineProperties(EventEmitter, Object.getOwnPropertyDescriptors(statics));
};
