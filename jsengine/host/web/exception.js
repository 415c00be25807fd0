// https://webidl.spec.whatwg.org/#idl-DOMException, and what the other web classes share.
"use strict";
() => {
  const LEGACY_CODES = {
    IndexSizeError: 1, HierarchyRequestError: 3, WrongDocumentError: 4, InvalidCharacterError: 5,
    NoModificationAllowedError: 7, NotFoundError: 8, NotSupportedError: 9, InUseAttributeError: 10,
    InvalidStateError: 11, SyntaxError: 12, InvalidModificationError: 13, NamespaceError: 14, InvalidAccessError: 15,
    TypeMismatchError: 17, SecurityError: 18, NetworkError: 19, AbortError: 20, URLMismatchError: 21,
    QuotaExceededError: 22, TimeoutError: 23, InvalidNodeTypeError: 24, DataCloneError: 25,
  };

  // Gives classes their tag and makes their members enumerable, as Web IDL does. `fields` are what console shows.
  function defineInterface(type, fields) {
    for (const name of Object.getOwnPropertyNames(type.prototype)) {
      if (name !== "constructor") Object.defineProperty(type.prototype, name, { enumerable: true });
    }
    Object.defineProperty(type.prototype, Symbol.toStringTag, { value: type.name, configurable: true });
    if (!fields) return;
    const show = function (depth, options, inspect) {
      const shown = typeof fields === "function" ? fields(this) : fields.map((name) => [name, this[name]]);
      return depth < 0 ? `[${type.name}]` : `${this.constructor.name} ${inspect(Object.fromEntries(shown), { depth })}`;
    };
    const key = Symbol.for("nodejs.util.inspect.custom");
    Object.defineProperty(type.prototype, key, { value: show, writable: true, configurable: true });
  }

  class DOMException extends Error {
    #name;
    #message;

    constructor(message = "", options = "Error") {
      super();
      const isDictionary = Object(options) === options;
      this.#message = `${message}`;
      this.#name = `${isDictionary ? (options.name ?? "Error") : options}`;
      if (isDictionary && "cause" in options) {
        Object.defineProperty(this, "cause", { value: options.cause, writable: true, configurable: true });
      }
      Error.captureStackTrace(this, new.target);
    }

    get name() { return #name in this ? this.#name : "Error"; }
    get message() { return #message in this ? this.#message : ""; }
    get code() { return Object.hasOwn(LEGACY_CODES, this.#name) ? LEGACY_CODES[this.#name] : 0; }
  }
  defineInterface(DOMException);

  return { DOMException, defineInterface };
};
