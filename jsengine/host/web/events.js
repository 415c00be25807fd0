// https://dom.spec.whatwg.org/#events and #aborting-ongoing-activities, for targets that are in no tree.
"use strict";
(host, load) => {
  const { DOMException, defineInterface } = load("web/exception");
  const NONE = 0, AT_TARGET = 2;
  let dispatchStateOf;

  class Event {
    #type;
    #options;
    #timeStamp = load("web/timers").performance.now();
    #state = { target: null, currentTarget: null, isCanceled: false, isStopped: false, skipsListeners: false };

    constructor(type, options) {
      if (!arguments.length) throw new TypeError("An Event needs a type");
      this.#type = `${type}`;
      this.#options = { bubbles: !!options?.bubbles, cancelable: !!options?.cancelable, composed: !!options?.composed };
    }

    static { dispatchStateOf = (event) => (Object(event) === event && #state in event ? event.#state : null); }

    get type() { return this.#type; }
    get bubbles() { return this.#options.bubbles; }
    get cancelable() { return this.#options.cancelable; }
    get composed() { return this.#options.composed; }
    get timeStamp() { return this.#timeStamp; }
    get isTrusted() { return false; }
    get target() { return this.#state.target; }
    get currentTarget() { return this.#state.currentTarget; }
    get eventPhase() { return this.#state.currentTarget ? AT_TARGET : NONE; }
    get defaultPrevented() { return this.#state.isCanceled; }
    get cancelBubble() { return this.#state.isStopped; }
    composedPath() { return this.#state.currentTarget ? [this.#state.currentTarget] : []; }
    preventDefault() { this.#state.isCanceled ||= this.#options.cancelable && !this.#state.isPassive; }
    stopPropagation() { this.#state.isStopped = true; }
    stopImmediatePropagation() { this.#state.isStopped = this.#state.skipsListeners = true; }
  }
  Object.assign(Event, { NONE, CAPTURING_PHASE: 1, AT_TARGET, BUBBLING_PHASE: 3 });

  class CustomEvent extends Event {
    #detail;

    constructor(...values) {
      super(...values);
      this.#detail = values[1]?.detail ?? null;
    }

    get detail() { return this.#detail; }
  }

  const capturesBy = (options) => !!(Object(options) === options ? options.capture : options);

  class EventTarget {
    // Each list is replaced and never changed, so a dispatch can go on with the one that it began with.
    #listeners = new Map();

    #find(type, callback, capture) {
      return this.#listeners.get(type)?.find((each) => each.callback === callback && each.capture === capture);
    }

    #remove(type, listener) {
      listener.isRemoved = true;
      this.#listeners.set(type, this.#listeners.get(type).filter((each) => each !== listener));
    }

    addEventListener(type, callback, options = undefined) {
      type = `${type}`;
      if (callback === null || callback === undefined) return;
      if (Object(callback) !== callback) throw new TypeError("A listener must be a function or an object");
      const listener = { callback, capture: capturesBy(options), once: !!options?.once, passive: !!options?.passive };
      if (options?.signal?.aborted || this.#find(type, callback, listener.capture)) return;
      this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
      options?.signal?.addEventListener("abort", () => this.#remove(type, listener));
    }

    removeEventListener(type, callback, options = undefined) {
      const listener = this.#find(`${type}`, callback, capturesBy(options));
      if (listener) this.#remove(`${type}`, listener);
    }

    dispatchEvent(event) {
      const state = dispatchStateOf(event);
      if (!state) throw new TypeError("dispatchEvent takes an Event");
      if (state.currentTarget) throw new DOMException("The event is being dispatched", "InvalidStateError");
      state.target = state.currentTarget = this;
      const listeners = this.#listeners.get(event.type) ?? [];
      for (const listener of listeners.toSorted((a, b) => b.capture - a.capture)) {
        if (state.skipsListeners) break;
        if (listener.isRemoved) continue;
        if (listener.once) this.#remove(event.type, listener);
        state.isPassive = listener.passive;
        try {
          if (typeof listener.callback === "function") listener.callback.call(this, event);
          else listener.callback.handleEvent(event);
        } catch (error) {
          // The other listeners still run, and the error is uncaught afterwards.
          load("natives").queueMicrotask(() => { throw error; });
        }
      }
      state.currentTarget = null;
      state.isStopped = state.skipsListeners = state.isPassive = false;
      return !state.isCanceled;
    }
  }

  const PERMISSION = Symbol();
  let abortSignal;

  class AbortSignal extends EventTarget {
    #reason;
    #handler = null;
    #dependents = [];
    #callHandler = (event) => this.#handler?.call(this, event);

    constructor(permission = undefined) {
      if (permission !== PERMISSION) throw new TypeError("Illegal constructor");
      super();
    }

    static {
      abortSignal = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
        if (signal.aborted) return;
        signal.#reason = reason;
        signal.dispatchEvent(new Event("abort"));
        for (const dependent of signal.#dependents.splice(0)) abortSignal(dependent, reason);
      };
    }

    static abort(reason = undefined) {
      const signal = new AbortSignal(PERMISSION);
      abortSignal(signal, reason);
      return signal;
    }

    static timeout(milliseconds) {
      const signal = new AbortSignal(PERMISSION);
      const reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
      load("web/timers").setTimeout(abortSignal, milliseconds, signal, reason);
      return signal;
    }

    static any(signals) {
      const sources = [...signals];
      const aborted = sources.find((source) => source.aborted);
      if (aborted) return AbortSignal.abort(aborted.reason);
      const signal = new AbortSignal(PERMISSION);
      for (const source of sources) source.#dependents.push(signal);
      return signal;
    }

    get aborted() { return this.#reason !== undefined; }
    get reason() { return this.#reason; }
    get onabort() { return this.#handler; }
    set onabort(handler) {
      this.#handler = typeof handler === "function" ? handler : null;
      this.addEventListener("abort", this.#callHandler);
    }
    throwIfAborted() { if (this.aborted) throw this.#reason; }
  }

  class AbortController {
    #signal = new AbortSignal(PERMISSION);

    get signal() { return this.#signal; }
    abort(reason = undefined) { abortSignal(this.#signal, reason); }
  }

  defineInterface(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
  defineInterface(CustomEvent);
  defineInterface(EventTarget);
  defineInterface(AbortSignal, ["aborted"]);
  defineInterface(AbortController, ["signal"]);
  return { Event, CustomEvent, EventTarget, AbortController, AbortSignal };
};
