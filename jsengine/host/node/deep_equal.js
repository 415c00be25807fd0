// The three comparisons of https://nodejs.org/api/assert.html: loose, strict and partial.
// In a partial one, `actual` may have more than `expected`: further properties, members, and items between the others.
"use strict";
(host, load) => {
  const { kindOf, internalSlots, namedKeys, compareBytes } = load("natives");
  const { keyObjects, cryptoKeys } = load("web/key_brands");
  const { getPrototypeOf, hasOwn } = Object;
  const isObject = (value) => typeof value === "object" && value !== null;
  const isEnumerable = (value, key) => Object.prototype.propertyIsEnumerable.call(value, key);
  const tagOf = (value) => Object.prototype.toString.call(value);
  const typeOfItems = Object.getOwnPropertyDescriptor(getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag).get;
  const isError = (value) => kindOf(value) === "Error" || value instanceof Error;
  const hasSameBytes = (first, second) => compareBytes(first, 0, undefined, second, 0, undefined) === 0;
  const bytesOf = (view) => new Uint8Array(view.buffer ?? view, view.byteOffset ?? 0, view.byteLength);

  // A proxy is compared by what it answers.
  function sortOf(value) {
    const kind = kindOf(value);
    return kind === "Proxy" ? (Array.isArray(value) ? "Array" : "Object") : kind === "Host" ? "Object" : kind;
  }

  class Comparison {
    // The objects being compared further up, on each side.
    #actualAncestors = new Set();
    #expectedAncestors = new Set();

    constructor({ isLoose = false, isPartial = false, checksPrototypes = false }) {
      Object.assign(this, { isLoose, isPartial, checksPrototypes });
    }

    values(actual, expected) {
      if (actual === expected) return actual !== 0 || this.isLoose || Object.is(actual, expected);
      if (isObject(actual) || isObject(expected)) {
        return isObject(actual) && isObject(expected) && this.#objects(actual, expected);
      }
      return (actual !== actual && expected !== expected) || (this.isLoose && actual == expected);
    }

    #objects(actual, expected) {
      const kind = sortOf(expected);
      if (this.checksPrototypes && getPrototypeOf(actual) !== getPrototypeOf(expected)) return false;
      if (sortOf(actual) !== kind && !(isError(actual) && isError(expected))) return false;
      if (tagOf(actual) !== tagOf(expected)) return false;
      const isCircular = this.#actualAncestors.has(actual);
      if (isCircular || this.#expectedAncestors.has(expected)) return isCircular && this.#expectedAncestors.has(expected);
      this.#actualAncestors.add(actual);
      this.#expectedAncestors.add(expected);
      const areEqual = this.#properties(actual, expected, kind) && this.#contents(actual, expected, kind);
      this.#actualAncestors.delete(actual);
      this.#expectedAncestors.delete(expected);
      return areEqual;
    }

    #keysOf(value, kind) {
      const hasItems = (kind === "Array" || kind === "TypedArray") && kindOf(value) !== "Proxy";
      const isWanted = (key) => (typeof key === "string" || !this.isLoose) && isEnumerable(value, key);
      const keys = (hasItems ? namedKeys(value) : Reflect.ownKeys(value)).filter(isWanted);
      return kind === "Array" && !hasItems ? keys.filter((key) => !/^(0|[1-9]\d*)$/.test(String(key))) : keys;
    }

    #properties(actual, expected, kind) {
      const keys = this.#keysOf(expected, kind);
      if (!this.isPartial && keys.length !== this.#keysOf(actual, kind).length) return false;
      return keys.every((key) => isEnumerable(actual, key) && this.values(actual[key], expected[key]));
    }

    #contents(actual, expected, kind) {
      switch (kind) {
        case "Array":
          return this.isPartial ? this.#subsequence(actual, expected) : this.#items(actual, expected);
        case "TypedArray":
          if (typeOfItems.call(actual) !== typeOfItems.call(expected)) return false;
          if (this.isPartial) return this.#subsequence(actual, expected);
          if (!this.isLoose || !tagOf(actual).includes("Float")) return hasSameBytes(actual, expected);
          return actual.length === expected.length && actual.every((item, index) => item === expected[index]);
        case "ArrayBuffer":
        case "SharedArrayBuffer":
        case "DataView":
          return this.isPartial ? this.#subsequence(bytesOf(actual), bytesOf(expected)) : hasSameBytes(actual, expected);
        case "Set":
        case "Map":
          return this.#members(actual, expected, kind === "Map" ? Map : Set);
        case "Date":
          return Object.is(Date.prototype.getTime.call(actual), Date.prototype.getTime.call(expected));
        case "RegExp":
          return ["source", "flags", "lastIndex"].every((key) => actual[key] === expected[key]);
        case "String":
        case "Number":
        case "Boolean":
        case "Symbol":
        case "BigInt":
          return Object.is(internalSlots(actual)[0], internalSlots(expected)[0]);
        case "WeakMap":
        case "WeakSet":
        case "Promise":
          return false;
      }
      if (isError(expected) || isError(actual)) return isError(expected) && isError(actual) && this.#errors(actual, expected);
      if (tagOf(expected) === "[object URL]") return actual.href === expected.href;
      const keyOf = (value) => keyObjects.get(value) ?? cryptoKeys.get(value);
      return this.values(keyOf(actual), keyOf(expected));
    }

    #errors(actual, expected) {
      if (this.isPartial ? hasOwn(expected, "cause") && !hasOwn(actual, "cause") : "cause" in actual !== "cause" in expected) {
        return false;
      }
      return ["message", "name", "cause", "errors"].every((key) => {
        const isOpen = expected[key] === undefined || (key === "message" && expected[key] === "");
        return (this.isPartial && isOpen) || isEnumerable(expected, key) || this.values(actual[key], expected[key]);
      });
    }

    #items(actual, expected) {
      if (actual.length !== expected.length) return false;
      for (let index = 0; index < expected.length; index++) {
        const item = expected[index];
        if (!this.values(actual[index], item)) return false;
        if (item !== undefined && actual[index] !== undefined) continue;
        if (hasOwn(actual, index) !== hasOwn(expected, index)) return false;
        // The array may be far longer than the number of its items.
        if (!hasOwn(expected, index)) return this.#properties(actual, expected, "Object");
      }
      return true;
    }

    #subsequence(actual, expected) {
      if (actual.length < expected.length) return false;
      const present = (list) => (Array.isArray(list) ? Array.prototype.filter.call(list, () => true) : list);
      const [items, wanted] = [present(actual), present(expected)];
      let found = 0;
      for (let index = 0; found < wanted.length && index < items.length; index++) {
        if (this.values(items[index], wanted[found])) found++;
      }
      return found === wanted.length;
    }

    // Entries under the very same key pair off at once. Each of the others needs a partner of its own.
    #members(actual, expected, Class) {
      const entriesOf = (collection) => new Map(Class.prototype.entries.call(collection));
      const [spare, wanted] = [entriesOf(actual), entriesOf(expected)];
      if (this.isPartial ? spare.size < wanted.size : spare.size !== wanted.size) return false;
      const haveSameValue = (key, value) => Class === Set || this.values(spare.get(key), value);
      for (const [key, value] of wanted) {
        if (spare.has(key) && haveSameValue(key, value)) {
          spare.delete(key);
          wanted.delete(key);
        } else if (!isObject(key) && !this.isLoose) {
          return false;
        }
      }
      const keys = [...spare.keys()];
      const suits = (index, [key, value]) => this.values(keys[index], key) && haveSameValue(keys[index], value);
      const partners = new Map();
      let firstFree = 0;
      const place = (entry, tried) => {
        for (let index = firstFree; index < keys.length; index++) {
          if (partners.has(index) || !suits(index, entry)) continue;
          partners.set(index, entry);
          while (partners.has(firstFree)) firstFree++;
          return true;
        }
        // Partial and loose matches are not transitive, so an earlier entry may have to move to another partner.
        for (const [index, other] of this.isPartial || this.isLoose ? partners : []) {
          if (!tried.has(index) && suits(index, entry) && place(other, tried.add(index))) return !!partners.set(index, entry);
        }
        return false;
      };
      return [...wanted].every((entry) => place(entry, new Set()));
    }
  }

  const compare = (actual, expected, rules) => new Comparison(rules).values(actual, expected);

  return {
    isDeepEqual: (actual, expected) => compare(actual, expected, { isLoose: true }),
    isDeepStrictEqual: (actual, expected, skipsPrototypes) => compare(actual, expected, { checksPrototypes: !skipsPrototypes }),
    isPartiallyEqual: (actual, expected) => compare(actual, expected, { isPartial: true }),
  };
};
