// What the kinds of stream share, and https://streams.spec.whatwg.org/#qs
//
// Each public class of the streams is a shell with one private field. That holds a plain state object, whose methods
// are the specification's abstract operations, so the scripts can work on each other's streams and users cannot.
"use strict";
(host, load) => {
  const { defineInterface, isObject, toCallback, toDictionary, wrongType } = load("web/webidl");
  const { markHandled } = load("natives");
  const bind = Function.prototype.call.bind(Function.prototype.bind);
  const FULFILLED = Promise.resolve();

  const ignore = () => {};
  const fulfilled = () => FULFILLED;
  const rejected = async (reason) => { throw reason; };
  const sizeOfOne = () => 1;

  // A promise with its functions. The second kind counts as handled.
  const defer = Promise.withResolvers.bind(Promise);

  function deferQuietly() {
    const deferred = defer();
    markHandled(deferred.promise);
    return deferred;
  }

  // The promise of a reader's or writer's attribute, which is made only if it is read.
  class Latch {
    isPending = true;
    isRejected = false;
    reason = undefined;
    deferred = null;

    get promise() {
      if (this.deferred === null) {
        this.deferred = deferQuietly();
        if (this.isRejected) this.deferred.reject(this.reason);
        else if (!this.isPending) this.deferred.resolve();
      }
      return this.deferred.promise;
    }

    resolve() {
      this.isPending = false;
      this.deferred?.resolve();
    }

    // If it has settled already, a new promise takes its place.
    reject(reason) {
      if (!this.isPending) this.deferred = null;
      this.isPending = false;
      this.isRejected = true;
      this.reason = reason;
      this.deferred?.reject(reason);
    }

    reset() {
      this.isPending = true;
      this.deferred = null;
    }
  }

  // A linked list of values with sizes.
  class Queue {
    first = null;
    last = null;
    length = 0;
    totalSize = 0;

    push(value, size = 0) {
      const link = { value, size, next: null };
      if (this.length++ === 0) this.first = link;
      else this.last.next = link;
      this.last = link;
      this.totalSize += size;
    }

    pushChecked(value, size) {
      if (!(size >= 0 && size < Infinity)) throw new RangeError("A chunk's size must be a finite number, 0 or more");
      this.push(value, size);
    }

    peek() { return this.first.value; }

    shift() {
      const { value, size, next } = this.first;
      this.first = next;
      if (--this.length === 0) this.last = null;
      // Rounding can take it below zero.
      this.totalSize = Math.max(this.totalSize - size, 0);
      return value;
    }
  }

  const optionalCallback = (value, name) => (value === undefined ? value : toCallback(value, `"${name}"`));

  // The algorithm for a method of an underlying source, sink or transformer: it always gives a promise.
  // The method gets `count` arguments.
  function algorithmFor(method, receiver, count = 1) {
    if (method === undefined) return fulfilled;
    const invoke = bind(method, receiver);
    return (first, second) => {
      try {
        const result = count === 1 ? invoke(first) : count === 2 ? invoke(first, second) : invoke();
        return isObject(result) ? toPromise(result) : FULFILLED;
      } catch (error) {
        return rejected(error);
      }
    };
  }

  const toPromise = Promise.resolve.bind(Promise);
  // Web IDL's "a promise resolved with", which is always a new one.
  const resolvedWith = async (value) => value;

  function toStrategy(strategy) {
    const dictionary = toDictionary(strategy, "The strategy"), mark = dictionary.highWaterMark;
    return { highWaterMark: mark === undefined ? mark : +mark, size: optionalCallback(dictionary.size, "size") };
  }

  function highWaterMarkOf({ highWaterMark }, usual) {
    if (highWaterMark === undefined) return usual;
    if (!(highWaterMark >= 0)) throw new RangeError("The highWaterMark must be a number, 0 or more");
    return highWaterMark;
  }

  const sizeAlgorithmOf = ({ size }) => (size === undefined ? sizeOfOne : (chunk) => +size(chunk));

  function requiredMark(init) {
    const { highWaterMark } = toDictionary(init, "The options");
    if (highWaterMark === undefined) throw wrongType("The highWaterMark", "given");
    return +highWaterMark;
  }

  const { size: byteLengthOf } = { size: (chunk) => chunk.byteLength }, { size: countOf } = { size: () => 1 };

  class ByteLengthQueuingStrategy {
    #mark;
    #size = byteLengthOf;

    constructor(init) { this.#mark = requiredMark(init); }
    get highWaterMark() { return this.#mark; }
    get size() { return this.#size; }
  }

  class CountQueuingStrategy {
    #mark;
    #size = countOf;

    constructor(init) { this.#mark = requiredMark(init); }
    get highWaterMark() { return this.#mark; }
    get size() { return this.#size; }
  }

  defineInterface(ByteLengthQueuingStrategy, ["highWaterMark"]);
  defineInterface(CountQueuingStrategy, ["highWaterMark"]);
  return {
    ByteLengthQueuingStrategy, CountQueuingStrategy, FULFILLED, Latch, Queue, algorithmFor, defer, deferQuietly,
    fulfilled, highWaterMarkOf, ignore, optionalCallback, rejected, resolvedWith, sizeAlgorithmOf, sizeOfOne,
    toStrategy,
  };
};
