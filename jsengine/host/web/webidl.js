// What the web's classes share: https://webidl.spec.whatwg.org/#javascript-binding
//
// An instance keeps its state in private fields, which also make the check that `this` is of the right class.
"use strict";
(host, load) => {
  const { defineProperty, getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf, hasOwn } = Object;
  const { bytesOf } = load("natives");
  const INSPECT = Symbol.for("nodejs.util.inspect.custom");
  const iterateArray = Array.prototype.values;
  const NO_OPTIONS = Object.freeze({ __proto__: null });
  // Given to a constructor that scripts may not call.
  const INTERNAL = Symbol("internal");
  // For each interface's prototype: its name, and `copy` or `transfer` if structuredClone can do that.
  const interfaces = new Map();

  const isObject = (value) => (typeof value === "object" ? value !== null : typeof value === "function");
  const toText = (value) => `${value}`.toWellFormed();

  // Node's packages tell errors apart by their codes.
  function typeError(code, message) {
    const error = new TypeError(message);
    Error.captureStackTrace(error, typeError);
    error.code = code;
    return error;
  }

  const wrongType = (what, expected) => typeError("ERR_INVALID_ARG_TYPE", `${what} must be ${expected}`);
  const wrongThis = (name) => typeError("ERR_INVALID_THIS", `Value of "this" must be of type ${name}`);
  const wrongState = (why) => typeError("ERR_INVALID_STATE", `Invalid state: ${why}`);

  function requireInternal(key) {
    if (key !== INTERNAL) throw typeError("ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }

  function requireArguments(given, needed, what) {
    if (given >= needed) return;
    throw typeError("ERR_MISSING_ARGS", `${what} needs ${needed} argument${needed > 1 ? "s" : ""}, but got ${given}`);
  }

  function toDictionary(value, what) {
    if (value === undefined || value === null) return NO_OPTIONS;
    if (!isObject(value)) throw wrongType(what, "an object");
    return value;
  }

  function toChoice(value, choices, what) {
    const text = `${value}`;
    if (choices.includes(text)) return text;
    throw typeError("ERR_INVALID_ARG_VALUE", `${what} must be one of "${choices.join('", "')}", not "${text}"`);
  }

  function toCallback(value, what) {
    if (typeof value !== "function") throw wrongType(what, "a function");
    return value;
  }

  // An [EnforceRange] unsigned long long.
  function toCount(value, what) {
    const count = Math.trunc(value);
    if (count >= 0 && count <= Number.MAX_SAFE_INTEGER) return count + 0;
    throw typeError("ERR_OUT_OF_RANGE", `${what} must be an integer from 0 to 2 ** 53 - 1`);
  }

  function toFinite(value, what) {
    const number = +value;
    if (!Number.isFinite(number)) throw wrongType(what, "a finite number");
    return number;
  }

  function toByteString(value, what) {
    const text = `${value}`;
    if (/[^\0-\xff]/.test(text)) throw new TypeError(`${what} has a character above U+00FF`);
    return text;
  }

  function toSequence(value, convert, what) {
    if (!isObject(value)) throw wrongType(what, "an iterable object");
    const items = [];
    for (const item of value) items[items.length] = convert(item);
    return items;
  }

  // The [name, value] pairs of an iterable of pairs or of a record, which is how headers and queries are given.
  function toPairs(source, convert, what) {
    const iterate = source[Symbol.iterator];
    if (iterate !== undefined && iterate !== null) {
      if (typeof iterate !== "function") throw typeError("ERR_ARG_NOT_ITERABLE", `${what} pairs must be iterable`);
      // A method of the caller's own is read only once.
      const iterable = iterate === iterateArray ? source : { [Symbol.iterator]: () => iterate.call(source) };
      return toSequence(iterable, (item) => {
        const pair = isObject(item) && item[Symbol.iterator] ? toSequence(item, convert) : [];
        if (pair.length === 2) return pair;
        throw typeError("ERR_INVALID_TUPLE", `Each ${what.toLowerCase()} pair must be an iterable [name, value] tuple`);
      });
    }
    const record = new Map();
    for (const key of Reflect.ownKeys(source)) {
      if (getOwnPropertyDescriptor(source, key)?.enumerable) record.set(convert(key), convert(source[key]));
    }
    return [...record];
  }

  function defineHidden(owner, key, value) {
    defineProperty(owner, key, { value, writable: true, enumerable: false, configurable: true });
  }

  function defineTag(prototype, value) {
    defineProperty(prototype, Symbol.toStringTag, { value, configurable: true });
  }

  function showMembers(owner, hidden) {
    for (const name of getOwnPropertyNames(owner)) {
      if (!hidden.includes(name)) defineProperty(owner, name, { enumerable: true });
    }
  }

  // Gives a class its tag and makes its members enumerable. `shown` is what the console shows of an instance: the names
  // of members, or a function that gives [name, value] pairs. `cloning` has `copy(instance)` or `transfer(instance)`.
  function defineInterface(type, shown = undefined, cloning = undefined) {
    const { name, prototype } = type;
    showMembers(prototype, ["constructor"]);
    showMembers(type, ["length", "name", "prototype"]);
    defineTag(prototype, name);
    interfaces.set(prototype, { name, ...cloning });
    if (!shown) return;
    defineHidden(prototype, INSPECT, function (depth, options, inspect) {
      if (hasOwn(this, "constructor")) return this;
      if (depth < 0) return `[${name}]`;
      const pairs = typeof shown === "function" ? shown(this) : shown.map((member) => [member, this[member]]);
      return `${this.constructor.name} ${inspect(Object.fromEntries(pairs), { ...options, depth })}`;
    });
  }

  // What `defineInterface` knows of the nearest interface that the object inherits from.
  function interfaceOf(object) {
    for (let prototype = getPrototypeOf(object); prototype !== null; prototype = getPrototypeOf(prototype)) {
      if (interfaces.has(prototype)) return interfaces.get(prototype);
    }
    return undefined;
  }

  function defineConstants(type, constants) {
    for (const [name, value] of Object.entries(constants)) {
      defineProperty(type, name, { value, enumerable: true });
      defineProperty(type.prototype, name, { value, enumerable: true });
    }
  }

  function defineMembers(prototype, members) {
    Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
  }

  // https://webidl.spec.whatwg.org/#js-iterable. `listOf(instance)` gives names and values by turns, as they are now.
  function definePairIterator(type, listOf) {
    const KEYS = 0, VALUES = 1, ENTRIES = 2;
    const tag = `${type.name} Iterator`;

    class PairIterator {
      #target;
      #kind;
      #index = 0;

      constructor(target, kind) {
        listOf(target);
        this.#target = target;
        this.#kind = kind;
      }

      next() {
        if (!isObject(this) || !(#target in this)) throw wrongThis(`${type.name}Iterator`);
        const list = listOf(this.#target), index = this.#index;
        if (index >= list.length) return { value: undefined, done: true };
        this.#index += 2;
        return { value: this.#kind === ENTRIES ? [list[index], list[index + 1]] : list[index + this.#kind], done: false };
      }

      [INSPECT](depth, options, inspect) {
        const rest = new PairIterator(this.#target, this.#kind);
        rest.#index = this.#index;
        return `${tag} {${inspect([...rest], { ...options, depth }).slice(1, -1) || "  "}}`;
      }
    }
    Object.setPrototypeOf(PairIterator.prototype, getPrototypeOf(getPrototypeOf([].values())));
    delete PairIterator.prototype.constructor;
    showMembers(PairIterator.prototype, []);
    defineTag(PairIterator.prototype, tag);

    defineMembers(type.prototype, {
      entries() { return new PairIterator(this, ENTRIES); },
      forEach(callback, receiver = undefined) {
        listOf(this);
        toCallback(callback, 'The "callback" argument');
        for (let index = 0, list; index < (list = listOf(this)).length; index += 2) {
          callback.call(receiver, list[index + 1], list[index], this);
        }
      },
      keys() { return new PairIterator(this, KEYS); },
      values() { return new PairIterator(this, VALUES); },
    });
    defineHidden(type.prototype, Symbol.iterator, type.prototype.entries);
  }

  return {
    INSPECT, INTERNAL, bytesOf, defineConstants, defineHidden, defineInterface, defineMembers, definePairIterator,
    defineTag, interfaceOf, isObject, requireArguments, requireInternal, toByteString, toCallback, toChoice, toCount,
    toDictionary, toFinite, toPairs, toSequence, toText, typeError, wrongState, wrongThis, wrongType,
  };
};
