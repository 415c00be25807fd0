// The errors of https://nodejs.org/api/errors.html#nodejs-error-codes, and the argument checks that throw them.
// Packages test an error's `code` and often its message, so both are what Node shows.
"use strict";
(host, load) => {
  const MOST_QUOTED_CHARACTERS = 28;
  const MOST_SHOWN_CHARACTERS = 128;
  const TYPE_NAMES = ["string", "function", "number", "object", "boolean", "bigint", "symbol"];
  const inspect = (value, options) => load("web/inspect").inspect(value, options);
  const shorten = (text, most, kept = most) => (text.length > most ? `${text.slice(0, kept)}...` : text);

  function toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  // An error whose stack starts at the caller of `maker` and names the code, as in "TypeError [ERR_X]: text".
  function create(maker, Kind, code, message, properties) {
    const error = new Kind(message);
    error.name = `${Kind.name} [${code}]`;
    Error.captureStackTrace(error, maker);
    error.stack; // Reading it fixes its first line.
    delete error.name;
    Object.defineProperty(error, "toString", { value: toString, writable: true, configurable: true });
    error.code = code;
    return Object.assign(error, properties);
  }

  function coded(Kind, code, message, properties) {
    return create(coded, Kind, code, message, properties);
  }

  function listWith(word, items) {
    if (items.length < 3) return items.join(` ${word} `);
    return `${items.slice(0, -1).join(", ")}, ${word} ${items.at(-1)}`;
  }

  // What follows "Received" in a message.
  function describe(value) {
    if (value === null || value === undefined) return `${value}`;
    if (typeof value === "function") return `function ${value.name}`;
    if (typeof value === "object") {
      return value.constructor && "name" in value.constructor
        ? `an instance of ${value.constructor.name}`
        : inspect(value, { depth: -1 });
    }
    if (typeof value === "bigint") return `type bigint (${value}n)`;
    if (typeof value !== "string") return `type ${typeof value} (${Object.is(value, -0) ? "-0" : String(value)})`;
    const text = shorten(value, MOST_QUOTED_CHARACTERS, MOST_QUOTED_CHARACTERS - 3);
    return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
  }

  const roleOf = (name) => (name.includes(".") ? "property" : "argument");

  // `expected` holds names of types ("string"), of classes ("Buffer"), and phrases.
  function describeExpected(expected) {
    const isType = (name) => TYPE_NAMES.includes(name) || name === "Function" || name === "Object";
    const isClass = (name) => !isType(name) && /^[A-Z][a-zA-Z0-9]*$/.test(name);
    let types = expected.filter(isType).map((name) => name.toLowerCase());
    const classes = expected.filter(isClass);
    const phrases = expected.filter((name) => !isType(name) && !isClass(name));
    if (classes.length && types.includes("object")) {
      types = types.filter((name) => name !== "object");
      classes.push("Object");
    }
    const article = phrases.length > 1 ? "one of " : /[A-Z]/.test(phrases[0]) ? "an " : "";
    return [
      types.length && `${types.length > 1 ? "one of" : "of"} type ${listWith("or", types)}`,
      classes.length && `an instance of ${listWith("or", classes)}`,
      phrases.length && article + listWith("or", phrases),
    ].filter(Boolean).join(" or ");
  }

  function describeNumber(value) {
    const isHuge = (Number.isInteger(value) || typeof value === "bigint") && (value > 2 ** 32 || value < -(2 ** 32));
    if (!isHuge) return inspect(value);
    return String(value).replace(/(?<!^-?)(?=(.{3})+$)/g, "_") + (typeof value === "bigint" ? "n" : "");
  }

  const TYPE_ERRORS = {
    ERR_AMBIGUOUS_ARGUMENT: (name, reason) => `The "${name}" argument is ambiguous. ${reason}`,
    ERR_CONSTRUCT_CALL_REQUIRED: (name) => `Class constructor ${name} cannot be invoked without \`new\``,
    ERR_ILLEGAL_CONSTRUCTOR: () => "Illegal constructor",
    ERR_INCOMPATIBLE_OPTION_PAIR: (one, other) =>
      `Option "${one}" cannot be used in combination with option "${other}"`,
    ERR_INVALID_ARG_TYPE(name, expected, value) {
      const subject = name.endsWith(" argument") ? name : `"${name}" ${roleOf(name)}`;
      return `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describe(value)}`;
    },
    ERR_INVALID_ARG_VALUE: (name, value, reason = "is invalid") =>
      `The ${roleOf(name)} '${name}' ${reason}. Received ${shorten(inspect(value), MOST_SHOWN_CHARACTERS)}`,
    ERR_INVALID_CURSOR_POS: () => "Cannot set cursor row without setting its column",
    ERR_INVALID_RETURN_VALUE: (expected, name, value) =>
      `Expected ${expected} to be returned from the "${name}" function but got ${describe(value)}.`,
    ERR_INVALID_THIS: (type) => `Value of "this" must be of type ${type}`,
    ERR_MISSING_ARGS(...names) {
      const quoted = names.map((name) => [name].flat().map((each) => `"${each}"`).join(" or "));
      return `The ${listWith("and", quoted)} argument${names.length > 1 ? "s" : ""} must be specified`;
    },
    ERR_MISSING_OPTION: (name) => `${name} is required`,
    ERR_STREAM_NULL_VALUES: () => "May not write null values to stream",
    ERR_UNKNOWN_ENCODING: (name) => `Unknown encoding: ${typeof name === "string" ? name : inspect(name)}`,
  };
  const RANGE_ERRORS = {
    ERR_BUFFER_OUT_OF_BOUNDS: (name) =>
      name ? `"${name}" is outside of buffer bounds` : "Attempt to access memory outside buffer bounds",
    ERR_BUFFER_TOO_LARGE: (most) => `Cannot create a Buffer larger than ${most} bytes`,
    ERR_INVALID_BUFFER_SIZE: (unit) => `Buffer size must be a multiple of ${unit}`,
    ERR_OUT_OF_RANGE: (name, range, value) =>
      `The value of "${name}" is out of range. It must be ${range}. Received ${describeNumber(value)}`,
  };
  const PLAIN_ERRORS = {
    ERR_FEATURE_UNAVAILABLE_ON_PLATFORM: (name) =>
      `The feature ${name} is unavailable on the current platform, which is being used to run Node.js`,
    ERR_INVALID_STATE: (reason) => `Invalid state: ${reason}`,
    ERR_METHOD_NOT_IMPLEMENTED: (name) => `The ${name} method is not implemented`,
    ERR_MULTIPLE_CALLBACK: () => "Callback called multiple times",
    ERR_STREAM_ALREADY_FINISHED: (method) => `Cannot call ${method} after a stream was finished`,
    ERR_STREAM_CANNOT_PIPE: () => "Cannot pipe, not readable",
    ERR_STREAM_DESTROYED: (method) => `Cannot call ${method} after a stream was destroyed`,
    ERR_STREAM_PREMATURE_CLOSE: () => "Premature close",
    ERR_STREAM_PUSH_AFTER_EOF: () => "stream.push() after EOF",
    ERR_STREAM_UNABLE_TO_PIPE: () => "Cannot pipe to a closed or destroyed stream",
    ERR_STREAM_UNSHIFT_AFTER_END_EVENT: () => "stream.unshift() after end event",
    ERR_STREAM_WRITE_AFTER_END: () => "write after end",
    ERR_UNHANDLED_ERROR: (shown) => (shown === undefined ? "Unhandled error." : `Unhandled error. (${shown})`),
    ERR_USE_AFTER_CLOSE: (name) => `${name} was closed`,
  };

  const codes = {};
  for (const [Kind, messages] of [[TypeError, TYPE_ERRORS], [RangeError, RANGE_ERRORS], [Error, PLAIN_ERRORS]]) {
    for (const code in messages) {
      const make = (...details) => create(make, Kind, code, messages[code](...details));
      codes[code] = make;
    }
  }
  const { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_OUT_OF_RANGE } = codes;

  class AbortError extends Error {
    constructor(message = "The operation was aborted", options = undefined) {
      super(message, options);
      this.code = "ABORT_ERR";
      this.name = "AbortError";
    }
  }

  const typeCheck = (type) => (value, name) => {
    if (typeof value !== type) throw ERR_INVALID_ARG_TYPE(name, type, value);
    return value;
  };

  function checkInteger(value, name, least = Number.MIN_SAFE_INTEGER, most = Number.MAX_SAFE_INTEGER) {
    if (typeof value !== "number") throw ERR_INVALID_ARG_TYPE(name, "number", value);
    if (!Number.isInteger(value)) throw ERR_OUT_OF_RANGE(name, "an integer", value);
    if (value < least || value > most) throw ERR_OUT_OF_RANGE(name, `>= ${least} && <= ${most}`, value);
    return value;
  }

  // Each check returns the value.
  const check = {
    string: typeCheck("string"),
    boolean: typeCheck("boolean"),
    function: typeCheck("function"),
    integer: checkInteger,
    int32: (value, name, least = -(2 ** 31), most = 2 ** 31 - 1) => checkInteger(value, name, least, most),
    uint32: (value, name, least = 0) => checkInteger(value, name, least, 2 ** 32 - 1),
    number(value, name, least, most) {
      if (typeof value !== "number") throw ERR_INVALID_ARG_TYPE(name, "number", value);
      if ((least === undefined || value >= least) && (most === undefined || value <= most)) return value;
      const bounds = [least !== undefined && `>= ${least}`, most !== undefined && `<= ${most}`];
      throw ERR_OUT_OF_RANGE(name, bounds.filter(Boolean).join(" && "), value);
    },
    object(value, name) {
      if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
      throw ERR_INVALID_ARG_TYPE(name, "Object", value);
    },
    array(value, name) {
      if (!Array.isArray(value)) throw ERR_INVALID_ARG_TYPE(name, "Array", value);
      return value;
    },
    bytes(value, name = "buffer") {
      if (!ArrayBuffer.isView(value)) throw ERR_INVALID_ARG_TYPE(name, ["Buffer", "TypedArray", "DataView"], value);
      return value;
    },
    oneOf(value, name, allowed) {
      if (allowed.includes(value)) return value;
      const shown = allowed.map((each) => (typeof each === "string" ? `'${each}'` : String(each)));
      throw ERR_INVALID_ARG_VALUE(name, value, `must be one of: ${shown.join(", ")}`);
    },
    // An absent signal passes.
    signal(value, name) {
      if (value === undefined || (typeof value === "object" && value !== null && "aborted" in value)) return value;
      throw ERR_INVALID_ARG_TYPE(name, "AbortSignal", value);
    },
  };

  const abortedBy = (signal) => new AbortError(undefined, { cause: signal.reason });

  return { ...codes, AbortError, abortedBy, check, coded, describe };
};
