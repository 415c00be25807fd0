// https://html.spec.whatwg.org/multipage/structured-data.html#structured-cloning
"use strict";
(host, load) => {
  const { kindOf, internalSlots } = load("natives");
  const ERROR_TYPES = [Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

  function refuse(message) {
    throw new (load("web/exception").DOMException)(message, "DataCloneError");
  }

  function define(owner, key, value, enumerable) {
    Object.defineProperty(owner, key, { value, enumerable, writable: true, configurable: true });
  }

  function copyBuffer(buffer) {
    if (buffer.detached) refuse("A detached ArrayBuffer could not be cloned.");
    const copy = new ArrayBuffer(buffer.byteLength, buffer.resizable ? { maxByteLength: buffer.maxByteLength } : {});
    new Uint8Array(copy).set(new Uint8Array(buffer));
    return copy;
  }

  function emptyError(error) {
    const { DOMException } = load("web/exception");
    if (error instanceof DOMException) return new DOMException(error.message, error.name);
    const type = ERROR_TYPES.find((each) => each.name === error.name) ?? Error;
    return Object.hasOwn(error, "message") ? new type(error.message) : new type();
  }

  // The copy without whatever in it could lead back to the original.
  function shellOf(value, kind, copies) {
    switch (kind) {
      case "Object": return {};
      case "Array": return new Array(value.length);
      case "Map": return new Map();
      case "Set": return new Set();
      case "Error": return emptyError(value);
      case "Date": return new Date(Date.prototype.getTime.call(value));
      case "RegExp": return new RegExp(value.source, value.flags);
      case "ArrayBuffer": return copyBuffer(value);
      case "SharedArrayBuffer": return value;
      case "DataView": return new DataView(clone(value.buffer, copies), value.byteOffset, value.byteLength);
      case "TypedArray":
        return new globalThis[value[Symbol.toStringTag]](clone(value.buffer, copies), value.byteOffset, value.length);
      case "String": case "Number": case "Boolean": case "BigInt":
        return Object(internalSlots(value)[0]);
      default:
        return refuse(`${typeof value === "function" ? value : `#<${kind}>`} cannot be cloned`);
    }
  }

  function clone(value, copies) {
    if (typeof value === "symbol") refuse(`${value.toString()} could not be cloned.`);
    const kind = kindOf(value);
    if (kind === undefined) return value;
    if (copies.has(value)) return copies.get(value);
    const copy = shellOf(value, kind, copies);
    copies.set(value, copy);
    if (kind === "Object" || kind === "Array") {
      for (const key of Object.keys(value)) {
        if (!Object.hasOwn(value, key)) continue;
        const item = clone(value[key], copies);
        // An assignment is faster, and is the same unless the key is inherited.
        if (key in copy) define(copy, key, item, true);
        else copy[key] = item;
      }
    } else if (kind === "Map") {
      for (const [key, item] of [...Map.prototype.entries.call(value)]) {
        copy.set(clone(key, copies), clone(item, copies));
      }
    } else if (kind === "Set") {
      for (const item of [...Set.prototype.values.call(value)]) copy.add(clone(item, copies));
    } else if (kind === "Error") {
      if (typeof value.stack === "string") define(copy, "stack", value.stack, false);
      if (Object.hasOwn(value, "cause")) define(copy, "cause", clone(value.cause, copies), false);
    }
    return copy;
  }

  function structuredClone(value, options = undefined) {
    if (!arguments.length) throw new TypeError("structuredClone needs a value");
    const transferred = [...(options?.transfer ?? [])];
    if (transferred.some((each) => kindOf(each) !== "ArrayBuffer" || each.detached)) {
      refuse("Only ArrayBuffers that are attached can be transferred.");
    }
    if (new Set(transferred).size < transferred.length) refuse("An ArrayBuffer can be transferred only once.");
    const copy = clone(value, new Map());
    for (const buffer of transferred) buffer.transfer(0);
    return copy;
  }

  return { structuredClone };
};
