// Values as the DevTools protocol's Runtime domain describes them. No getter or proxy trap is run to describe one.
"use strict";
(host, load) => {
  const { kindOf, internalSlots, namedKeys } = load("natives");
  const { getPrototypeOf, getOwnPropertyDescriptor, defineProperty } = Object;
  const { apply, ownKeys } = Reflect;
  const { stringify } = JSON;
  const MOST_PREVIEWED_NAMES = 5;
  const MOST_PREVIEWED_ITEMS = 100;
  const LONGEST_PREVIEWED_TEXT = 100;
  const MOST_KEPT_MESSAGES = 1000;
  const SUBTYPES = {
    __proto__: null,
    Array: "array", Arguments: "array", TypedArray: "typedarray", ArrayBuffer: "arraybuffer", DataView: "dataview",
    SharedArrayBuffer: "arraybuffer", Error: "error", Date: "date", RegExp: "regexp", Promise: "promise", Proxy: "proxy",
    Map: "map", Set: "set", WeakMap: "weakmap", WeakSet: "weakset", MapIterator: "iterator", SetIterator: "iterator",
    Generator: "generator",
  };
  const PROMISE_STATES = ["pending", "fulfilled", "rejected"];
  const TypedArray = getPrototypeOf(Uint8Array);

  const slot = (Class, name, value) => apply(getOwnPropertyDescriptor(Class.prototype, name).get, value, []);
  const isOpaque = (value) => kindOf(value) === "Proxy";
  const prototypeOf = (value) => (isOpaque(value) ? null : getPrototypeOf(value));
  const shorten = (text) => (text.length > LONGEST_PREVIEWED_TEXT ? `${text.slice(0, LONGEST_PREVIEWED_TEXT - 1)}…` : text);

  function ownDescriptor(owner, key) {
    try {
      return isOpaque(owner) ? undefined : getOwnPropertyDescriptor(owner, key);
    } catch {
      // A module's export that has not been initialized.
      return { value: undefined, enumerable: true };
    }
  }

  function peek(value, key) {
    for (; value !== null; value = prototypeOf(value)) {
      const found = ownDescriptor(value, key);
      if (found) return found.value;
    }
  }

  function classNameOf(value) {
    if (isOpaque(value)) return "Object";
    const constructor = peek(value, "constructor");
    const name = kindOf(constructor) ? peek(constructor, "name") : undefined;
    const tag = peek(value, Symbol.toStringTag);
    if (typeof name === "string" && name && name !== "Object") return name;
    return typeof tag === "string" ? tag : kindOf(value) === "Arguments" ? "Arguments" : "Object";
  }

  function sizeOf(value) {
    switch (kindOf(value)) {
      case "Array":
      case "Arguments": return peek(value, "length");
      case "TypedArray": return slot(TypedArray, "length", value);
      case "ArrayBuffer": return slot(ArrayBuffer, "byteLength", value);
      case "SharedArrayBuffer": return slot(SharedArrayBuffer, "byteLength", value);
      case "Map": return slot(Map, "size", value);
      case "Set": return slot(Set, "size", value);
    }
  }

  function errorText(error) {
    let stack;
    try {
      ({ stack } = error);
    } catch {}
    const [name, message] = [classNameOf(error), peek(error, "message")];
    return typeof stack === "string" ? stack : typeof message === "string" && message ? `${name}: ${message}` : name;
  }

  function descriptionOf(value) {
    const kind = kindOf(value);
    if (typeof value === "function") return apply(Function.prototype.toString, value, []);
    if (kind === "Proxy") return "Proxy(Object)";
    if (kind === "Error") return errorText(value);
    if (kind === "Date") return apply(Date.prototype.toString, value, []);
    if (kind === "RegExp") return `/${slot(RegExp, "source", value)}/${slot(RegExp, "flags", value)}`;
    const size = sizeOf(value);
    return typeof size === "number" ? `${classNameOf(value)}(${size})` : classNameOf(value);
  }

  function describePrimitive(value) {
    const type = typeof value;
    if (value === null) return { type, subtype: "null", value };
    if (type === "bigint") return { type, unserializableValue: `${value}n`, description: `${value}n` };
    if (type === "symbol") return { type, description: String(value) };
    if (type !== "number") return { type, value };
    const description = Object.is(value, -0) ? "-0" : `${value}`;
    const isPlain = Number.isFinite(value) && description !== "-0";
    return isPlain ? { type, value, description } : { type, unserializableValue: description, description };
  }

  // [key, value] for a Map, and [value] for a Set.
  function entriesOf(value, most = Infinity) {
    const kind = kindOf(value), entries = [];
    let iterator, hasPairs = kind === "Map";
    if (kind === "Map") iterator = apply(Map.prototype.entries, value, []);
    else if (kind === "Set") iterator = apply(Set.prototype.values, value, []);
    else if (SUBTYPES[kind] === "iterator") [iterator, hasPairs] = internalSlots(value);
    else return undefined;
    for (const item of iterator) if (entries.push(hasPairs ? item : [item]) >= most) break;
    return entries;
  }

  // [name, value] for each internal slot that is shown.
  function internalsOf(value) {
    const kind = kindOf(value), slots = internalSlots(value);
    if (kind === "Promise") return [["[[PromiseState]]", PROMISE_STATES[slots[0]]], ["[[PromiseResult]]", slots[1]]];
    if (kind === "Proxy") return [["[[Handler]]", slots[1]], ["[[Target]]", slots[0]], ["[[IsRevoked]]", !slots[0]]];
    return slots.length === 1 ? [["[[PrimitiveValue]]", slots[0]]] : [];
  }

  const isIndexed = (value) => kindOf(value) === "Array" || kindOf(value) === "TypedArray" || kindOf(value) === "String";

  function keysOf(value, mostIndices = Infinity) {
    if (isOpaque(value)) return [];
    if (!isIndexed(value) || mostIndices === Infinity || sizeOf(value) <= mostIndices) return ownKeys(value);
    return [...Array.from({ length: mostIndices }, (_, index) => `${index}`), ...namedKeys(value)];
  }

  function previewProperty(name, value) {
    if (!kindOf(value)) return { name, ...typesOf(value), value: shorten(describePrimitive(value).description ?? `${value}`) };
    return { name, ...typesOf(value), value: typeof value === "function" ? "" : shorten(descriptionOf(value)) };
  }

  const typesOf = (value) => ({ type: typeof value, subtype: value === null ? "null" : SUBTYPES[kindOf(value)] });

  function previewOf(value, isNested = false) {
    const preview = { ...typesOf(value), overflow: false, properties: [] };
    if (!kindOf(value)) return { ...preview, description: previewProperty("", value).value };
    preview.description = descriptionOf(value);
    if (typeof value === "function") return preview;
    const isList = sizeOf(value) !== undefined && SUBTYPES[kindOf(value)].endsWith("array");
    const most = isList ? MOST_PREVIEWED_ITEMS : MOST_PREVIEWED_NAMES;
    const shown = isOpaque(value) ? (internalSlots(value)[0] ?? value) : value;
    if (!isOpaque(value)) for (const [name, each] of internalsOf(value)) preview.properties.push(previewProperty(name, each));
    for (const key of keysOf(shown, most + 1)) {
      const found = ownDescriptor(shown, key);
      if (!found || (isList && !found.enumerable)) continue;
      if ((preview.overflow = preview.properties.length === most)) break;
      const name = String(key);
      preview.properties.push("value" in found ? previewProperty(name, found.value) : { name, type: "accessor" });
    }
    const entries = isNested ? undefined : entriesOf(value, MOST_PREVIEWED_NAMES + 1);
    if (entries) {
      preview.overflow ||= entries.length > MOST_PREVIEWED_NAMES;
      preview.entries = entries.slice(0, MOST_PREVIEWED_NAMES).map((entry) => ({
        key: entry.length > 1 ? previewOf(entry[0], true) : undefined,
        value: previewOf(entry.at(-1), true),
      }));
    }
    return preview;
  }

  // The objects that one client has been shown. Each method that describes gives JSON.
  function createMirror(prefix) {
    const objects = new Map(), groups = new Map(), entryDescriptions = new WeakMap();
    let count = 0, messageCount = 0;

    function remember(value, group) {
      const id = `${prefix}.${++count}`;
      objects.set(id, { value, group });
      if (groups.has(group)) groups.get(group).push(id);
      else groups.set(group, [id]);
      return id;
    }

    function releaseGroup(group) {
      for (const id of groups.get(group) ?? []) objects.delete(id);
      groups.delete(group);
    }

    function remote(value, group, wantsPreview) {
      if (typeof value === "symbol") return { ...describePrimitive(value), objectId: remember(value, group) };
      if (!kindOf(value)) return describePrimitive(value);
      const description = entryDescriptions.get(value);
      const described = {
        ...typesOf(value), className: classNameOf(value), description: description ?? descriptionOf(value),
        objectId: remember(value, group),
      };
      if (description) described.subtype = "internal#entry";
      else if (wantsPreview && typeof value !== "function") described.preview = previewOf(value);
      return described;
    }

    function listEntries(entries) {
      return Object.setPrototypeOf(entries.map((entry) => {
        const object = entry.length > 1 ? { __proto__: null, key: entry[0], value: entry[1] } : { __proto__: null, value: entry[0] };
        const texts = entry.map((each) => (typeof each === "string" ? stringify(shorten(each)) : previewProperty("", each).value));
        entryDescriptions.set(object, entry.length > 1 ? `{${texts.join(" => ")}}` : texts[0]);
        return object;
      }), null);
    }

    function properties(id, onlyOwn, onlyAccessors, skipsIndices, wantsPreview) {
      const { value, group } = objects.get(id), result = [], seen = new Set();
      const show = (each) => remote(each, group, wantsPreview);
      if (!kindOf(value)) return stringify({ result });
      for (let owner = value; owner !== null; owner = onlyOwn ? null : prototypeOf(owner)) {
        for (const key of keysOf(owner, skipsIndices ? 0 : Infinity)) {
          const found = seen.has(key) || key === "__proto__" && owner !== value ? undefined : ownDescriptor(owner, key);
          seen.add(key);
          if (!found || (onlyAccessors && "value" in found)) continue;
          const { configurable = false, enumerable, writable } = found;
          result.push({
            name: String(key), configurable, enumerable, writable, isOwn: owner === value,
            symbol: typeof key === "symbol" ? show(key) : undefined,
            ...("value" in found ? { value: show(found.value) } : { get: show(found.get), set: show(found.set) }),
          });
        }
      }
      if (onlyAccessors) return stringify({ result });
      const internals = internalsOf(value), entries = entriesOf(value);
      if (entries) internals.push(["[[Entries]]", listEntries(entries)]);
      if (prototypeOf(value) !== null) internals.push(["[[Prototype]]", prototypeOf(value)]);
      return stringify({ result, internalProperties: internals.map(([name, each]) => ({ name, value: remote(each, group) })) });
    }

    // `report(level, json)` gives false once it wants no more.
    function watchConsole(report) {
      const { watchers } = load("web/console");
      watchers[0] = (level, values) => {
        const group = `console ${messageCount++ % MOST_KEPT_MESSAGES}`;
        releaseGroup(group);
        if (!report(level, stringify(values.map((value) => remote(value, group, true))))) watchers.length = 0;
      };
    }

    return {
      properties, releaseGroup, watchConsole,
      describe: (value, group, wantsPreview) => stringify(remote(value, group, wantsPreview)),
      copy: (value) => stringify(kindOf(value) ? { ...typesOf(value), value } : describePrimitive(value)),
      has: (id) => objects.has(id),
      objectWithId: (id) => objects.get(id).value,
      groupOf: (id) => objects.get(id).group,
      release: (id) => void objects.delete(id),
    };
  }

  // `states` has "variable", "constant" or "unset" for each. Evaluated code must not read the last kind.
  function holdVariables(names, values, states, isForEvaluation) {
    const holder = { __proto__: null };
    names.forEach((name, index) => {
      const isUnset = states[index] === "unset", value = isUnset ? undefined : values[index];
      const refuse = () => {
        throw isUnset ? new ReferenceError(`${name} has no value here`) : new TypeError("Assignment to constant variable.");
      };
      const isGuarded = isForEvaluation && states[index] !== "variable";
      const access = isGuarded ? { get: isUnset ? refuse : () => value, set: refuse } : { value, writable: true };
      defineProperty(holder, name, { ...access, enumerable: true, configurable: true });
    });
    return holder;
  }

  const UNSERIALIZABLE = { __proto__: null, NaN, Infinity, "-Infinity": -Infinity, "-0": -0 };
  return {
    createMirror, holdVariables,
    globalObject: () => globalThis,
    isTruthy: (value) => Boolean(value),
    newError: (message) => new Error(message),
    read: (owner, name) => owner[name],
    call: (callee, receiver, ...values) => apply(callee, receiver, values),
    fromJSON: (text) => (text === null ? undefined : JSON.parse(text)),
    fromSpelling: (text) => (text in UNSERIALIZABLE ? UNSERIALIZABLE[text] : BigInt(text.slice(0, -1))),
    isPromise: (value) => kindOf(value) === "Promise",
    // [whether it was fulfilled, its value], once it has settled.
    outcomeOf: (promise) => apply(Promise.prototype.then, promise, [(value) => [true, value], (reason) => [false, reason]]),
    settledOutcome(promise) {
      const [state, value] = internalSlots(promise);
      return state ? [PROMISE_STATES[state] === "fulfilled", value] : null;
    },
  };
};
