// The arguments that many functions of `fs` share.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");
  const [WRITE, BOTH, CREATE, EXCLUSIVE, TRUNCATE, APPEND] = [1, 2, 0o100, 0o200, 0o1000, 0o2000];
  const bufferOf = (view) => load("node/buffer").Buffer.from(view.buffer, view.byteOffset, view.byteLength);

  function pathOf(path, name = "path") {
    if (path instanceof Uint8Array) path = bufferOf(path).toString();
    else if (typeof path !== "string" && load("node/file_url").isUrl(path)) path = load("node/file_url").pathOfUrl(path);
    if (typeof path !== "string") throw errors().ERR_INVALID_ARG_TYPE(name, ["string", "Buffer", "URL"], path);
    if (!path.includes("\0")) return path;
    throw errors().ERR_INVALID_ARG_VALUE(name, path, "must be a string, Uint8Array, or URL without null bytes");
  }

  const descriptorOf = (descriptor) => errors().check.int32(descriptor, "fd", 0);

  function optionsOf(options, defaults = {}) {
    if (options === undefined || options === null || typeof options === "function") return defaults;
    if (typeof options === "string") options = { encoding: options };
    if (typeof options !== "object") throw errors().ERR_INVALID_ARG_TYPE("options", ["string", "Object"], options);
    const { encoding, signal } = options;
    if (encoding && encoding !== "buffer" && !isUtf8(encoding) && !load("node/buffer").Buffer.isEncoding(encoding)) {
      throw errors().ERR_INVALID_ARG_VALUE("encoding", encoding, "is invalid encoding");
    }
    if (signal !== undefined && errors().check.signal(signal, "options.signal").aborted) throw errors().abortedBy(signal);
    const copy = { ...defaults };
    for (const name in options) copy[name] = options[name];
    return copy;
  }

  const isUtf8 = (encoding) => encoding === "utf8" || encoding === "utf-8";

  function flagsOf(flags) {
    if (typeof flags === "number") return errors().check.int32(flags, "flags");
    const letters = /^(?:(r)s?|s(r)|[xs]?([wa])|([wa])[xs])(\+?)$/.exec(flags ?? "r");
    if (!letters) throw errors().ERR_INVALID_ARG_VALUE("flags", flags);
    const kind = letters.slice(1, 5).join("");
    const access = letters[5] ? BOTH : kind === "r" ? 0 : WRITE;
    if (kind === "r") return access;
    return access | CREATE | (kind === "w" ? TRUNCATE : APPEND) | (flags.includes("x") ? EXCLUSIVE : 0);
  }

  function modeOf(mode, fallback) {
    mode ??= fallback;
    if (typeof mode !== "string") return errors().check.uint32(mode, "mode");
    if (/^[0-7]+$/.test(mode)) return parseInt(mode, 8);
    throw errors().ERR_INVALID_ARG_VALUE("mode", mode, "must be a 32-bit unsigned integer or an octal string");
  }

  function bytesOf(data, encoding, name = "data") {
    if (ArrayBuffer.isView(data)) return bufferOf(data);
    if (typeof data === "string") return load("node/buffer").Buffer.from(data, encoding || "utf8");
    throw errors().ERR_INVALID_ARG_TYPE(name, ["string", "Buffer", "TypedArray", "DataView"], data);
  }

  function secondsOf(time, name = "time") {
    if (time instanceof Date) return time.getTime() / 1000;
    if (typeof time === "string" ? +time == time : Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : +time;
    throw errors().ERR_INVALID_ARG_TYPE(name, ["Date", "Time in seconds"], time);
  }

  // A name or a path, in the encoding that was asked for.
  function encodedName(name, encoding) {
    if (!encoding || isUtf8(encoding)) return name;
    const bytes = load("node/buffer").Buffer.from(name);
    return encoding === "buffer" ? bytes : bytes.toString(encoding);
  }

  return { bufferOf, bytesOf, descriptorOf, encodedName, flagsOf, isUtf8, modeOf, optionsOf, pathOf, secondsOf };
};
