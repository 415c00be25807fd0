// https://w3c.github.io/performance-timeline/ and https://w3c.github.io/user-timing/
"use strict";
(host, load) => {
  const {
    INTERNAL, defineInterface, isObject, requireArguments, requireInternal, toCallback, toDictionary, toFinite,
    toSequence,
  } = load("web/webidl");
  const { now } = load("web/clock");
  const ENTRY_TYPES = Object.freeze(["mark", "measure"]);
  // For each type, the entries of each name in the order in which they were made.
  const buffers = { mark: new Map(), measure: new Map() };
  const observers = new Set();
  let serialOf, notify, lastSerial = 0;

  const failure = (message, name) => new (load("web/exception").DOMException)(message, name);
  const toDetail = (detail) => (isObject(detail) ? load("web/clone").structuredClone(detail) : (detail ?? null));
  const inOrder = (entries) => entries.sort((a, b) => a.startTime - b.startTime || serialOf(a) - serialOf(b));

  class PerformanceEntry {
    #name;
    #type;
    #start;
    #duration;
    #serial = ++lastSerial;

    constructor(key = undefined, name, type, start, duration) {
      requireInternal(key);
      this.#name = name;
      this.#type = type;
      this.#start = start;
      this.#duration = duration;
    }

    static { serialOf = (entry) => entry.#serial; }

    get id() { return this.#serial; }
    get name() { return this.#name; }
    get entryType() { return this.#type; }
    get startTime() { return this.#start; }
    get duration() { return this.#duration; }
    // There is never a navigation.
    get navigationId() { return this.#serial && 0; }

    toJSON() {
      const { detail } = this;
      return { name: this.#name, entryType: this.#type, startTime: this.#start, duration: this.#duration, detail };
    }
  }

  function toTimestamp(value, what) {
    const time = toFinite(value, what);
    if (time < 0) throw new TypeError(`${what} must not be negative`);
    return time;
  }

  class PerformanceMark extends PerformanceEntry {
    #detail;

    constructor(name, options = undefined) {
      requireArguments(arguments.length, 1, "PerformanceMark");
      name = `${name}`;
      const { detail, startTime } = toDictionary(options, "The options");
      const start = startTime === undefined ? now("performance.mark") : toTimestamp(startTime, "startTime");
      super(INTERNAL, name, "mark", start, 0);
      this.#detail = toDetail(detail);
    }

    get detail() { return this.#detail; }
  }

  class PerformanceMeasure extends PerformanceEntry {
    #detail;

    constructor(key = undefined, name, start, duration, detail) {
      super(key, name, "measure", start, duration);
      this.#detail = toDetail(detail);
    }

    get detail() { return this.#detail; }
  }

  function record(entry, type, name) {
    buffers[type]?.getOrInsertComputed(name, () => []).push(entry);
    for (const observer of observers) notify(observer, entry);
    return entry;
  }

  function mark(name, options) {
    const entry = new PerformanceMark(name, options);
    return record(entry, "mark", entry.name);
  }

  // https://w3c.github.io/user-timing/#convert-a-mark-to-a-timestamp
  function timeOf(mark) {
    if (typeof mark === "number") return toTimestamp(mark, "A time");
    const latest = buffers.mark.get(`${mark}`)?.at(-1);
    if (latest === undefined) throw failure(`The "${mark}" performance mark has not been set`, "SyntaxError");
    return latest.startTime;
  }

  // https://w3c.github.io/user-timing/#measure-method
  function measure(name, startOrOptions, endMark) {
    const hasOptions = isObject(startOrOptions) || startOrOptions === undefined || startOrOptions === null;
    const { detail, duration, end, start } = hasOptions ? (startOrOptions ?? {}) : { start: `${startOrOptions}` };
    const given = [start, duration, end].filter((value) => value !== undefined).length;
    if (hasOptions && (given || detail !== undefined)) {
      if (endMark !== undefined) throw new TypeError("A measure takes options or an end mark, not both");
      if (start === undefined && end === undefined) throw new TypeError("A measure's options need a start or an end");
      if (given === 3) throw new TypeError("A measure takes only two of start, duration and end");
    }
    const length = duration === undefined ? undefined : toTimestamp(duration, "duration"), last = endMark ?? end;
    let endTime;
    if (last !== undefined) endTime = timeOf(last);
    else endTime = length === undefined ? now("performance.measure") : timeOf(start) + length;
    const startTime = start !== undefined ? timeOf(start) : length === undefined ? 0 : endTime - length;
    return record(new PerformanceMeasure(INTERNAL, name, startTime, endTime - startTime, detail), "measure", name);
  }

  function clear(type, name) {
    if (name === undefined) buffers[type].clear();
    else buffers[type].delete(name);
  }

  // Either may be undefined, for any.
  function findEntries(name, type) {
    const chosen = ENTRY_TYPES.filter((each) => type === undefined || each === type).map((each) => buffers[each]);
    const named = (buffer) => (name === undefined ? [...buffer.values()].flat() : (buffer.get(name) ?? []));
    return inOrder(chosen.flatMap(named));
  }

  class PerformanceObserverEntryList {
    #entries;

    constructor(key = undefined, entries) {
      requireInternal(key);
      this.#entries = inOrder(entries);
    }

    getEntries() { return [...this.#entries]; }

    getEntriesByType(type) {
      requireArguments(arguments.length, 1, "getEntriesByType");
      return this.#entries.filter((entry) => entry.entryType === `${type}`);
    }

    getEntriesByName(name, type = undefined) {
      requireArguments(arguments.length, 1, "getEntriesByName");
      const entries = type === undefined ? this.#entries : this.getEntriesByType(type);
      return entries.filter((entry) => entry.name === `${name}`);
    }
  }

  class PerformanceObserver {
    #callback;
    #types = new Set();
    #entries = [];
    // Whether it was first given a single type; it must go on in the same way.
    #takesSingleTypes;
    #isFirstCall = false;

    constructor(callback) { this.#callback = toCallback(callback, "The callback"); }

    static {
      notify = (observer, entry) => {
        if (!observer.#types.has(entry.entryType)) return;
        if (observer.#entries.push(entry) === 1) load("web/timers").setImmediate(() => observer.#deliver());
      };
    }

    static get supportedEntryTypes() { return ENTRY_TYPES; }

    #deliver() {
      if (this.#entries.length === 0) return;
      const list = new PerformanceObserverEntryList(INTERNAL, this.#entries.splice(0));
      const options = this.#isFirstCall ? { droppedEntriesCount: 0 } : {};
      this.#isFirstCall = false;
      this.#callback(list, this, options);
    }

    observe(options = undefined) {
      const types = this.#types, { buffered, entryTypes, type } = toDictionary(options, "The options");
      const isSingle = entryTypes === undefined;
      if (isSingle === (type === undefined)) throw new TypeError("observe takes either a type or entryTypes");
      const chosen = isSingle ? [`${type}`] : toSequence(entryTypes, String, "entryTypes");
      if ((this.#takesSingleTypes ??= isSingle) !== isSingle) {
        throw failure("An observer cannot change between a type and entryTypes", "InvalidModificationError");
      }
      if (!isSingle) types.clear();
      for (const each of chosen) types.add(each);
      this.#isFirstCall = true;
      observers.add(this);
      if (isSingle && buffered) for (const entry of findEntries(undefined, chosen[0])) notify(this, entry);
    }

    disconnect() {
      this.#types.clear();
      this.#entries = [];
      observers.delete(this);
    }

    takeRecords() { return this.#entries.splice(0); }
  }

  const SHOWN = ["name", "entryType", "startTime", "duration", "detail"];
  for (const type of [PerformanceEntry, PerformanceMark, PerformanceMeasure]) defineInterface(type, SHOWN);
  defineInterface(PerformanceObserverEntryList);
  defineInterface(PerformanceObserver);
  return {
    PerformanceEntry, PerformanceMark, PerformanceMeasure, PerformanceObserver, PerformanceObserverEntryList, clear,
    findEntries, mark, measure, record,
  };
};
