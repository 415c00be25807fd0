// https://nodejs.org/api/zlib.html. The functions that convert a whole buffer load no streams.
"use strict";
(host, load) => {
  const { Buffer } = load("node/buffer");
  const { bytesOf } = load("natives");
  const { constants, codes, CLASSES, planFor } = load("node/zlib_options");
  const errors = () => load("node/errors");
  const CHECKSUM_STEP = 2 ** 22;
  // An asynchronous conversion lets other work in after this many steps.
  const STEPS_IN_A_TURN = 16;
  const classNamed = (name) => load("node/zlib_streams")[name];

  function inputOf(data) {
    const bytes = typeof data === "string" ? Buffer.from(data) : bytesOf(data);
    if (bytes) return bytes;
    throw errors().ERR_INVALID_ARG_TYPE("buffer", ["string", "Buffer", "TypedArray", "DataView", "ArrayBuffer"], data);
  }

  // A generator that pauses after each step, and returns the result.
  function* conversion(className, plan, input, options) {
    const codec = plan.newCodec();
    const pieces = [];
    let length = 0;
    try {
      for (const piece of codec.push(input, plan.finishFlush, true)) {
        if ((length += piece.length) > plan.maxOutputLength) throw errors().ERR_BUFFER_TOO_LARGE(plan.maxOutputLength);
        pieces.push(piece);
        yield;
      }
    } finally {
      codec.close();
    }
    const buffer = Buffer.concat(pieces);
    if (!options?.info) return buffer;
    return { buffer, engine: Object.assign(new (classNamed(className))(options), { bytesWritten: codec.consumed }) };
  }

  function convertNow(className, data, options) {
    const steps = conversion(className, planFor(className, options), inputOf(data), options);
    for (;;) {
      const { value, done } = steps.next();
      if (done) return value;
    }
  }

  function convertLater(className, data, options, callback) {
    if (typeof options === "function") [options, callback] = [undefined, options];
    const steps = conversion(className, planFor(className, options), inputOf(data), options);
    if (typeof callback !== "function") errors().check.function(callback, "callback");
    const { setImmediate } = load("web/timers");
    setImmediate(function advance() {
      let step;
      try {
        for (let count = 0; count < STEPS_IN_A_TURN && !step?.done; count++) step = steps.next();
      } catch (error) {
        return void callback(error);
      }
      if (step.done) callback(null, step.value);
      else setImmediate(advance);
    });
  }

  function crc32(data, checksum = 0) {
    if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
      throw errors().ERR_INVALID_ARG_TYPE("data", ["Buffer", "TypedArray", "DataView", "string"], data);
    }
    if (typeof checksum !== "number" || checksum >>> 0 !== checksum) errors().check.uint32(checksum, "value");
    const bytes = inputOf(data);
    for (let start = 0; start < bytes.length; start += CHECKSUM_STEP) {
      checksum = host.crc32(bytes.subarray(start, start + CHECKSUM_STEP), checksum);
    }
    return checksum;
  }

  const zlib = { crc32 };
  for (const className of Object.keys(CLASSES)) {
    const name = className[0].toLowerCase() + className.slice(1);
    Object.assign(zlib, {
      [name]: (data, options, callback) => convertLater(className, data, options, callback),
      [`${name}Sync`]: (data, options) => convertNow(className, data, options),
      [`create${className}`]: (options) => new (classNamed(className))(options),
    });
    load("node/lazy").defineLazily(zlib, { [className]: () => classNamed(className) });
  }
  // Old packages read zlib's own constants from the module itself.
  for (const name in constants) if (name.startsWith("Z_")) Object.defineProperty(zlib, name, { value: constants[name] });
  return Object.defineProperties(zlib, {
    constants: { value: constants, enumerable: true },
    codes: { value: codes, enumerable: true },
  });
};
