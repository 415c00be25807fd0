// https://dom.spec.whatwg.org/#aborting-ongoing-activities
//
// A signal that lasts keeps alive only those of its dependents that somebody is listening to.
"use strict";
(host, load) => {
  const {
    INTERNAL, defineInterface, isObject, requireArguments, requireInternal, toCount, toSequence, wrongType,
  } = load("web/webidl");
  const { Event, EventTarget, LISTENERS_CHANGED, fire, getHandler, hasListeners, setHandler } = load("web/events");
  const LEAST_TO_PRUNE = 16;
  const LONGEST_DELAY = 2 ** 31 - 1;
  let abortSignal, isSignal, whenAborted, dependentSignal;

  const failure = (message, name) => new (load("web/exception").DOMException)(message, name);

  function toSignal(value) {
    if (!isSignal(value)) throw wrongType("The signal", "an instance of AbortSignal");
    return value;
  }

  class AbortSignal extends EventTarget {
    // Undefined until it is aborted.
    #reason;
    // The engine's own reactions, which run before any listener.
    #algorithms = null;
    // The signals that it follows, none of which follows another; null if it is not dependent.
    #sources = null;
    // From a WeakRef of each dependent, to the dependent itself while it must be kept.
    #dependents = null;
    #pruneAt = LEAST_TO_PRUNE;
    #reference = null;

    constructor(key = undefined) {
      requireInternal(key);
      super();
    }

    static {
      isSignal = (value) => isObject(value) && #reason in value;

      abortSignal = (signal, reason) => {
        if (signal.#reason !== undefined) return;
        signal.#reason = reason === undefined ? failure("This operation was aborted", "AbortError") : reason;
        const aborted = [signal];
        for (const reference of signal.#dependents?.keys() ?? []) {
          const dependent = reference.deref();
          if (dependent === undefined || dependent.#reason !== undefined) continue;
          dependent.#reason = signal.#reason;
          aborted.push(dependent);
        }
        signal.#dependents = null;
        for (const each of aborted) each.#runAbortSteps();
      };

      // Gives the function that withdraws the reaction.
      whenAborted = (signal, algorithm) => {
        (signal.#algorithms ??= new Set()).add(algorithm);
        signal.#updateRetention();
        return () => {
          signal.#algorithms?.delete(algorithm);
          signal.#updateRetention();
        };
      };

      dependentSignal = (signals) => {
        const signal = new AbortSignal(INTERNAL);
        signal.#reason = signals.find((each) => each.#reason !== undefined)?.#reason;
        if (signal.#reason !== undefined) return signal;
        signal.#sources = [...new Set(signals.flatMap((each) => each.#sources ?? [each]))];
        for (const source of signal.#sources) source.#addDependent((signal.#reference ??= new WeakRef(signal)));
        return signal;
      };
    }

    #addDependent(reference) {
      const dependents = (this.#dependents ??= new Map()).set(reference, null);
      if (dependents.size < this.#pruneAt) return;
      for (const each of dependents.keys()) if (each.deref() === undefined) dependents.delete(each);
      this.#pruneAt = LEAST_TO_PRUNE + 2 * dependents.size;
    }

    #updateRetention() {
      if (this.#sources === null) return;
      const kept = this.#algorithms?.size || hasListeners(this, "abort") ? this : null;
      for (const source of this.#sources) source.#dependents?.set(this.#reference, kept);
    }

    #runAbortSteps() {
      for (const source of this.#sources ?? []) source.#dependents?.delete(this.#reference);
      this.#sources = null;
      for (const algorithm of this.#algorithms ?? []) algorithm(this.#reason);
      this.#algorithms = null;
      if (hasListeners(this, "abort")) fire(this, new Event("abort"));
    }

    [LISTENERS_CHANGED]() { this.#updateRetention(); }

    static abort(reason = undefined) {
      const signal = new AbortSignal(INTERNAL);
      abortSignal(signal, reason);
      return signal;
    }

    static timeout(milliseconds) {
      const signal = new AbortSignal(INTERNAL), delay = toCount(milliseconds, "The delay");
      const expire = () => abortSignal(signal, failure("The operation was aborted due to timeout", "TimeoutError"));
      load("web/timers").setUnrefTimeout(expire, Math.min(delay, LONGEST_DELAY));
      return signal;
    }

    static any(signals) {
      requireArguments(arguments.length, 1, "AbortSignal.any");
      return dependentSignal(toSequence(signals, toSignal, "The signals"));
    }

    get aborted() { return this.#reason !== undefined; }
    get reason() { return this.#reason; }
    throwIfAborted() { if (this.#reason !== undefined) throw this.#reason; }
    get onabort() { return getHandler(this, "abort"); }
    set onabort(handler) { setHandler(this, "abort", handler); }
  }

  class AbortController {
    #signal = new AbortSignal(INTERNAL);

    get signal() { return this.#signal; }
    abort(reason = undefined) { abortSignal(this.#signal, reason); }
  }

  defineInterface(AbortSignal, ["aborted"]);
  defineInterface(AbortController, ["signal"]);
  return { AbortController, AbortSignal, dependentSignal, toSignal, whenAborted };
};
