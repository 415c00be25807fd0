// https://w3c.github.io/hr-time/#the-performance-interface. Marks and measures load when they are first used.
"use strict";
(host, load) => {
  const { INTERNAL, defineInterface, requireArguments, requireInternal } = load("web/webidl");
  const { EventTarget } = load("web/events");
  const { now, timeOrigin } = load("web/clock");
  const toName = (name) => (name === undefined ? name : `${name}`);

  class Performance extends EventTarget {
    constructor(key = undefined) {
      requireInternal(key);
      super();
    }

    get #timeline() { return load("web/timeline"); }
    get #origin() { return timeOrigin(); }

    // Scripts pass this one around without its object, so it does not check `this`.
    now() { return now("performance.now"); }
    get timeOrigin() { return this.#origin; }
    toJSON() { return { timeOrigin: this.#origin }; }
    getEntries() { return this.#timeline.findEntries(); }

    getEntriesByType(type) {
      requireArguments(arguments.length, 1, "getEntriesByType");
      return this.#timeline.findEntries(undefined, `${type}`);
    }

    getEntriesByName(name, type = undefined) {
      requireArguments(arguments.length, 1, "getEntriesByName");
      return this.#timeline.findEntries(`${name}`, toName(type));
    }

    mark(name, options = undefined) {
      requireArguments(arguments.length, 1, "mark");
      return this.#timeline.mark(name, options);
    }

    measure(name, startOrOptions = undefined, endMark = undefined) {
      requireArguments(arguments.length, 1, "measure");
      return this.#timeline.measure(`${name}`, startOrOptions, toName(endMark));
    }

    clearMarks(name = undefined) { this.#timeline.clear("mark", toName(name)); }
    clearMeasures(name = undefined) { this.#timeline.clear("measure", toName(name)); }
  }

  defineInterface(Performance, ["timeOrigin"]);
  return { Performance, performance: new Performance(INTERNAL) };
};
