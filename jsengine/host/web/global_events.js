// The global object as an event target, and how errors that nobody caught are announced there:
// https://html.spec.whatwg.org/multipage/webappapis.html#runtime-script-errors
"use strict";
(host, load) => {
  const { defineInterface, isObject, requireArguments, toText, wrongType } = load("web/webidl");
  const { Event, EventTarget, fire } = load("web/events");
  const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
  const FIRST_SCRIPT_FRAME = /^ {4}at (?!.*jsengine:)(?:[^(\n]* \()?([^(\n]*):(\d+):(\d+)\)?$/m;
  const target = new EventTarget();
  // Errors that the listeners have seen, on their way to the host.
  const announced = [];
  let isAnnouncingError = false;

  class ErrorEvent extends Event {
    #details;

    constructor(type, init = undefined) {
      super(...arguments);
      const { colno, error, filename = "", lineno, message = "" } = init ?? {};
      this.#details = {
        colno: colno >>> 0, error, filename: toText(filename), lineno: lineno >>> 0, message: `${message}`,
      };
    }

    get message() { return this.#details.message; }
    get filename() { return this.#details.filename; }
    get lineno() { return this.#details.lineno; }
    get colno() { return this.#details.colno; }
    get error() { return this.#details.error; }
  }

  class PromiseRejectionEvent extends Event {
    #promise;
    #reason;

    constructor(type, init) {
      super(...arguments);
      this.#promise = init?.promise;
      if (!isObject(this.#promise)) throw wrongType("The promise", "an object");
      this.#reason = init.reason;
    }

    get promise() { return this.#promise; }
    get reason() { return this.#reason; }
  }

  function detailsOf(error) {
    if (!Error.isError(error)) return { error, message: isObject(error) ? "Uncaught" : `Uncaught ${String(error)}` };
    try {
      const [, filename, lineno, colno] = FIRST_SCRIPT_FRAME.exec(error.stack) ?? [];
      return { error, message: `Uncaught ${error.name}: ${error.message}`, filename, lineno, colno };
    } catch {
      return { error, message: "Uncaught" };
    }
  }

  // The `on` attributes are plain variables, and run before the listeners.
  function announce(event, values, cancellingResult) {
    const handler = globalThis[`on${event.type}`];
    try {
      if (typeof handler === "function" && Reflect.apply(handler, globalThis, values) === cancellingResult) {
        event.preventDefault();
      }
    } catch (error) {
      reportError(error);
    }
    return !fire(target, event, globalThis);
  }

  function announceError(error) {
    if (isAnnouncingError) return false;
    isAnnouncingError = true;
    try {
      const event = new ErrorEvent("error", { cancelable: true, ...detailsOf(error) });
      return announce(event, [event.message, event.filename, event.lineno, event.colno, error], true);
    } finally {
      isAnnouncingError = false;
    }
  }

  // For the host, with what a task has thrown or with a rejected promise. True if a script has dealt with it.
  function announceUncaught(error, promise) {
    if (promise !== undefined) {
      const event = new PromiseRejectionEvent("unhandledrejection", { cancelable: true, promise, reason: error });
      return announce(event, [event], false);
    }
    if (announced.length === 0 || !Object.is(announced[0], error)) {
      // A stop may have skipped the `finally` above.
      isAnnouncingError = false;
      return announceError(error);
    }
    announced.shift();
    return false;
  }

  const { reportError } = {
    reportError(error) {
      requireArguments(arguments.length, 1, "reportError");
      if (announceError(error)) return;
      load("web/timers").queueMicrotask(() => {
        announced.push(error);
        throw error;
      });
    },
  };

  load("web/timers").setUncaughtHandler(announceUncaught);
  defineInterface(ErrorEvent, ["type", "message", "filename", "lineno", "colno", "error"]);
  defineInterface(PromiseRejectionEvent, ["type", "promise", "reason"]);
  return {
    ErrorEvent, PromiseRejectionEvent, addEventListener, dispatchEvent, removeEventListener,
    reportError, target, onerror: null, onunhandledrejection: null, onrejectionhandled: null,
  };
};
