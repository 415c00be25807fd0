// https://dom.spec.whatwg.org/#events, for targets that are in no tree.
"use strict";
(host, load) => {
  const {
    defineConstants, defineInterface, isObject, requireArguments, toDictionary, wrongThis, wrongType,
  } = load("web/webidl");
  const NONE = 0, AT_TARGET = 2;
  // The option with which Node's addAbortListener runs even after stopImmediatePropagation.
  const UNSTOPPABLE = Symbol.for("jsengine.unstoppable");
  // A method that a subclass may have, to learn that its listeners of a type have changed.
  const LISTENERS_CHANGED = Symbol("listenersChanged");
  const NO_LISTENERS = [];
  let stateOf, listenersIn, handlersIn, addListener, removeListener, dispatch;

  class Event {
    #state;

    constructor(type, init = undefined) {
      requireArguments(arguments.length, 1, "An event");
      type = `${type}`;
      init = toDictionary(init, "The options");
      this.#state = {
        type, bubbles: !!init.bubbles, cancelable: !!init.cancelable, composed: !!init.composed,
        timeStamp: load("web/clock").now("Event.timeStamp"), target: null, currentTarget: null, isTrusted: false,
        isCanceled: false, isStopped: false, skipsListeners: false, isPassive: false,
      };
    }

    static { stateOf = (event) => (isObject(event) && #state in event ? event.#state : null); }

    get type() { return this.#state.type; }
    get target() { return this.#state.target; }
    get srcElement() { return this.#state.target; }
    get currentTarget() { return this.#state.currentTarget; }
    composedPath() { return this.#state.currentTarget ? [this.#state.currentTarget] : []; }
    get eventPhase() { return this.#state.currentTarget ? AT_TARGET : NONE; }
    stopPropagation() { this.#state.isStopped = true; }
    get cancelBubble() { return this.#state.isStopped; }
    set cancelBubble(stops) { this.#state.isStopped ||= !!stops; }
    stopImmediatePropagation() { this.#state.isStopped = this.#state.skipsListeners = true; }
    get bubbles() { return this.#state.bubbles; }
    get cancelable() { return this.#state.cancelable; }
    get returnValue() { return !this.#state.isCanceled; }
    set returnValue(goesOn) { if (!goesOn) cancel(this.#state); }
    preventDefault() { cancel(this.#state); }
    get defaultPrevented() { return this.#state.isCanceled; }
    get composed() { return this.#state.composed; }
    get isTrusted() { return this.#state.isTrusted; }
    get timeStamp() { return this.#state.timeStamp; }

    initEvent(type, bubbles = false, cancelable = false) {
      requireArguments(arguments.length, 1, "initEvent");
      reinitialize(this, type, bubbles, cancelable);
    }
  }

  function cancel(state) {
    state.isCanceled ||= state.cancelable && !state.isPassive;
  }

  // False if the event is being dispatched, and so stays as it is.
  function reinitialize(event, type, bubbles, cancelable) {
    const state = stateOf(event);
    if (state === null) throw wrongThis("Event");
    if (state.currentTarget) return false;
    Object.assign(state, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable, target: null });
    state.isCanceled = state.isStopped = state.skipsListeners = state.isTrusted = false;
    return true;
  }

  class CustomEvent extends Event {
    #detail;

    constructor(type, init = undefined) {
      super(...arguments);
      this.#detail = init?.detail ?? null;
    }

    get detail() { return this.#detail; }

    initCustomEvent(type, bubbles = false, cancelable = false, detail = null) {
      requireArguments(arguments.length, 1, "initCustomEvent");
      if (reinitialize(this, type, bubbles, cancelable)) this.#detail = detail;
    }
  }

  const capturesBy = (options) => !!(isObject(options) ? options.capture : options);

  function checkListener(callback) {
    if (!isObject(callback) && callback !== null && callback !== undefined) throw wrongType("A listener", "an object");
  }

  // The global object's listeners are kept by a target that stands in for it.
  const resolve = (target) =>
    target === undefined || target === null || target === globalThis ? load("web/global_events").target : target;

  class EventTarget {
    // For each type, the capturing listeners and the others: Maps from their callbacks, in the order of their calls.
    #listeners = null;
    // For each type, the listener behind its `on` attribute.
    #handlers = null;
    // Tells a dispatch which listeners came after it began.
    #serial = 0;

    static {
      listenersIn = (target, type) => target.#listeners?.get(type) ?? NO_LISTENERS;
      handlersIn = (target) => (target.#handlers ??= new Map());

      addListener = (target, type, listener) => {
        const phases = (target.#listeners ??= new Map()).getOrInsertComputed(type, () => [new Map(), new Map()]);
        const listeners = phases[listener.capture ? 0 : 1];
        if (listeners.has(listener.callback)) return false;
        listener.serial = target.#serial++;
        listeners.set(listener.callback, listener);
        target[LISTENERS_CHANGED]?.(type, true);
        return true;
      };

      removeListener = (target, type, callback, capture) => {
        const phases = listenersIn(target, type), listener = phases[capture ? 0 : 1]?.get(callback);
        if (listener === undefined) return;
        phases[capture ? 0 : 1].delete(callback);
        listener.stopWatching?.();
        const hasAny = phases[0].size + phases[1].size > 0;
        if (!hasAny) target.#listeners.delete(type);
        target[LISTENERS_CHANGED]?.(type, hasAny);
      };

      dispatch = (target, event, shownTarget = target) => {
        const state = stateOf(event), { type } = state, phases = listenersIn(target, type), end = target.#serial;
        state.target = state.currentTarget = shownTarget;
        for (let phase = 0; phase < phases.length; phase++) {
          const isStopped = state.isStopped;
          for (const listener of phases[phase].values()) {
            if (listener.serial >= end) break;
            if ((isStopped || state.skipsListeners) && !listener.isUnstoppable) continue;
            if (listener.once) removeListener(target, type, listener.callback, listener.capture);
            state.isPassive = listener.passive;
            callListener(listener.callback, event, shownTarget);
          }
        }
        state.currentTarget = null;
        state.isStopped = state.skipsListeners = state.isPassive = false;
        return !state.isCanceled;
      };
    }

    addEventListener(type, callback, options = undefined) {
      const target = resolve(this);
      target.#serial;
      requireArguments(arguments.length, 2, "addEventListener");
      type = `${type}`;
      checkListener(callback);
      const capture = capturesBy(options), { once, passive, signal } = isObject(options) ? options : {};
      const abort = signal === undefined ? null : load("web/abort");
      if (abort?.toSignal(signal).aborted || !callback) return;
      const listener = newListener(callback, capture, !!once, !!passive, !!options?.[UNSTOPPABLE]);
      if (!addListener(target, type, listener) || !abort) return;
      listener.stopWatching = abort.whenAborted(signal, () => removeListener(target, type, callback, capture));
    }

    removeEventListener(type, callback, options = undefined) {
      const target = resolve(this);
      target.#serial;
      requireArguments(arguments.length, 2, "removeEventListener");
      checkListener(callback);
      removeListener(target, `${type}`, callback, capturesBy(options));
    }

    dispatchEvent(event) {
      const target = resolve(this), state = stateOf(event);
      target.#serial;
      if (state === null) throw wrongType('The "event" argument', "an instance of Event");
      if (state.currentTarget) {
        throw new (load("web/exception").DOMException)("The event is already being dispatched", "InvalidStateError");
      }
      state.isTrusted = false;
      return dispatch(target, event, this ?? globalThis);
    }
  }

  function newListener(callback, capture, once, passive, isUnstoppable) {
    return { callback, capture, once, passive, isUnstoppable, serial: 0, stopWatching: null };
  }

  function callListener(callback, event, target) {
    try {
      if (typeof callback === "function") Reflect.apply(callback, target, [event]);
      else callback.handleEvent(event);
    } catch (error) {
      load("web/global_events").reportError(error);
    }
  }

  // Dispatches an event of the engine's own. False if a listener has cancelled it.
  function fire(target, event, shownTarget = target) {
    stateOf(event).isTrusted = true;
    return dispatch(target, event, shownTarget);
  }

  const hasListeners = (target, type) => listenersIn(target, type) !== NO_LISTENERS;
  const listenersOf = (target, type) => listenersIn(resolve(target), type).flatMap((phase) => [...phase.keys()]);

  // https://html.spec.whatwg.org/multipage/webappapis.html#event-handler-attributes
  function getHandler(target, type) {
    return handlersIn(target).get(type)?.handler ?? null;
  }

  function setHandler(target, type, handler) {
    const handlers = handlersIn(target), present = handlers.get(type);
    if (present && isObject(handler)) {
      present.handler = handler;
    } else if (present) {
      handlers.delete(type);
      removeListener(target, type, present, false);
    } else if (isObject(handler)) {
      const callback = function (event) {
        if (typeof callback.handler !== "function") return;
        if (Reflect.apply(callback.handler, this, [event]) === false) cancel(stateOf(event));
      };
      callback.handler = handler;
      handlers.set(type, callback);
      addListener(target, type, newListener(callback, false, false, false, false));
    }
  }

  defineInterface(Event, ["type", "defaultPrevented", "cancelable", "timeStamp"]);
  defineConstants(Event, { NONE, CAPTURING_PHASE: 1, AT_TARGET, BUBBLING_PHASE: 3 });
  defineInterface(CustomEvent);
  defineInterface(EventTarget);
  return {
    Event, CustomEvent, EventTarget, LISTENERS_CHANGED, fire, getHandler, hasListeners, listenersOf, reinitialize,
    setHandler,
  };
};
