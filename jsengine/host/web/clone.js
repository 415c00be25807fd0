// https://html.spec.whatwg.org/multipage/structured-data.html#structured-cloning
"use strict";
(host, load) => {
  const { kindOf, internalSlots, isPinned, viewLength } = load("natives");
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
    const { name } = error, type = ERROR_TYPES.find((each) => each.name === name) ?? Error;
    const message = Object.getOwnPropertyDescriptor(error, "message");
    return message && "value" in message ? new type(message.value) : new type();
  }

  // What is known of the web class that an object is an instance of, if any.
  function interfaceOf(object) {
    return Object.getPrototypeOf(object) === Object.prototype ? undefined : load("web/webidl").interfaceOf(object);
  }

  function copyView(view, type, copies) {
    const buffer = clone(view.buffer, copies), length = viewLength(view);
    if (length === null) refuse("A view that is out of its buffer's bounds could not be cloned.");
    return new type(buffer, view.byteOffset, length);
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
      case "DataView": return copyView(value, DataView, copies);
      case "TypedArray": return copyView(value, globalThis[value[Symbol.toStringTag]], copies);
      case "String": case "Number": case "Boolean": case "BigInt":
        return Object(internalSlots(value)[0]);
      default:
        return refuse(`${typeof value === "function" ? value : `#<${kind}>`} could not be cloned.`);
    }
  }

  function clone(value, copies) {
    if (typeof value === "symbol") refuse(`${value.toString()} could not be cloned.`);
    const kind = kindOf(value);
    if (kind === undefined) return value;
    if (kind === "Proxy" && load("web/disguises").has(value)) return { ...value };
    if (copies.has(value)) return copies.get(value);
    const known = kind === "Object" || kind === "Error" ? interfaceOf(value) : undefined;
    if (known !== undefined && known.copy === undefined) {
      refuse(`A ${known.name} could not be cloned${known.transfer ? " unless it is listed in `transfer`" : ""}.`);
    }
    const copy = known === undefined ? shellOf(value, kind, copies) : known.copy(value);
    copies.set(value, copy);
    if ((kind === "Object" && known === undefined) || kind === "Array") {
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

  // A transfer has two steps, so that nothing is lost if the value cannot be cloned: this gives the `heir`, and what
  // `commit` then does cannot fail.
  function startTransfer(object) {
    if (isPinned(object)) refuse("An ArrayBuffer that Buffers share, or the host is viewing, cannot be transferred.");
    if (kindOf(object) === "ArrayBuffer") return { heir: copyBuffer(object), commit: () => object.transfer(0) };
    return (interfaceOf(object)?.transfer ?? (() => refuse("The object cannot be transferred.")))(object);
  }

  // The copy of the value, and the heirs of the transferred objects.
  function cloneWithTransfer(value, transferred) {
    if (new Set(transferred).size < transferred.length) refuse("An object can be transferred only once.");
    const transfers = transferred.map(startTransfer);
    const copy = clone(value, new Map(transfers.map(({ heir }, index) => [transferred[index], heir])));
    for (const { commit } of transfers) commit();
    return [copy, transfers.map(({ heir }) => heir)];
  }

  function toTransferList(list) {
    const { isObject, toSequence, wrongType } = load("web/webidl");
    return list === undefined ? [] : toSequence(list, (item) => {
      if (!isObject(item)) throw wrongType("Whatever is transferred", "an object");
      return item;
    }, "The transfer list");
  }

  const { structuredClone } = {
    structuredClone(value, options = undefined) {
      if (!arguments.length) throw new TypeError("structuredClone needs a value");
      if (options === undefined) return clone(value, new Map());
      const { transfer } = load("web/webidl").toDictionary(options, "The options");
      return cloneWithTransfer(value, toTransferList(transfer))[0];
    },
  };

  return { structuredClone, cloneWithTransfer, refuse, toTransferList };
};
