// https://nodejs.org/api/util.html. Most packages want only `inherits` or `promisify`, so all else loads when used.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");
  const process = () => load("node/process");
  const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");
  // Names the several results of a callback, for which `promisify` then gives an object.
  const RESULT_NAMES = Symbol.for("jsengine.promisify.names");
  const MOST_CALL_SITES = 200;
  const warnedCodes = new Set();

  function checkFunction(value, name) {
    if (typeof value !== "function") errors().check.function(value, name);
  }

  function inherits(constructor, parent) {
    if (constructor === undefined || constructor === null) checkFunction(constructor, "ctor");
    if (parent === undefined || parent === null) checkFunction(parent, "superCtor");
    if (parent.prototype === undefined) errors().check.object(undefined, "superCtor.prototype");
    Object.defineProperty(constructor, "super_", { value: parent, writable: true, configurable: true });
    Object.setPrototypeOf(constructor.prototype, parent.prototype);
  }

  const markPromisified = (method) => Object.defineProperty(method, PROMISIFIED, { value: method, configurable: true });

  function promisify(original) {
    checkFunction(original, "original");
    const custom = original[PROMISIFIED];
    if (custom) return markPromisified(errors().check.function(custom, "util.promisify.custom"));
    const names = original[RESULT_NAMES];
    function promisified(...values) {
      return new Promise((resolve, reject) => {
        original.call(this, ...values, (error, ...results) => {
          if (error) reject(error);
          else if (!names || results.length < 2) resolve(results[0]);
          else resolve(Object.fromEntries(names.map((name, index) => [name, results[index]])));
        });
      });
    }
    Object.setPrototypeOf(markPromisified(promisified), Object.getPrototypeOf(original));
    const { [PROMISIFIED]: _, ...properties } = Object.getOwnPropertyDescriptors(original);
    return Object.defineProperties(promisified, properties);
  }
  promisify.custom = PROMISIFIED;

  function callbackify(original) {
    checkFunction(original, "original");
    function callbackified(...values) {
      checkFunction(values.at(-1), "last argument");
      const callback = values.pop().bind(this);
      const { nextTick } = load("web/timers");
      const fail = (reason) => callback(reason || errors().coded(
        Error, "ERR_FALSY_VALUE_REJECTION", "Promise was rejected with falsy value", { reason },
      ));
      original.apply(this, values).then((result) => nextTick(callback, null, result), (error) => nextTick(fail, error));
    }
    const properties = Object.getOwnPropertyDescriptors(original);
    if (typeof properties.length?.value === "number") properties.length.value++;
    if (typeof properties.name?.value === "string") properties.name.value += "Callbackified";
    return Object.defineProperties(callbackified, properties);
  }

  function deprecate(original, message, code, { modifyPrototype = true } = {}) {
    if (code !== undefined) errors().check.string(code, "code");
    let hasWarned = false;
    function deprecated(...values) {
      if (!hasWarned && !warnedCodes.has(code) && !process().noDeprecation) {
        hasWarned = true;
        if (code !== undefined) warnedCodes.add(code);
        process().emitWarning(message, "DeprecationWarning", code);
      }
      return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
    }
    if (!modifyPrototype) return deprecated;
    if (original.prototype) deprecated.prototype = original.prototype;
    Object.defineProperty(deprecated, "length", { value: original.length });
    return Object.setPrototypeOf(deprecated, original);
  }

  function debuglog(section, onFirstUse) {
    let isOn;
    const isEnabled = () => (isOn ??= (process().env.NODE_DEBUG ?? "").split(/[\s,]+/).some((pattern) =>
      pattern && new RegExp(`^${pattern.split("*").map(RegExp.escape).join(".*")}$`, "i").test(section)));
    function print(...values) {
      if (isEnabled()) process().stderr.write(`${section.toUpperCase()} ${process().pid}: ${util.format(...values)}\n`);
    }
    function logger(...values) {
      if (typeof onFirstUse === "function") onFirstUse(print);
      onFirstUse = undefined;
      print(...values);
    }
    for (const each of [print, logger]) Object.defineProperty(each, "enabled", { get: isEnabled, enumerable: true });
    return logger;
  }

  function styleText(format, text, { validateStream = true, stream = undefined } = {}) {
    const { check, ERR_INVALID_ARG_TYPE } = errors();
    const { colors, showsColors } = load("web/terminal");
    check.string(text, "text");
    const names = (Array.isArray(format) ? format : [format]).filter((name) => name !== "none");
    for (const name of names) check.oneOf(name, "format", Object.getOwnPropertyNames(colors));
    if (check.boolean(validateStream, "options.validateStream")) {
      if (stream !== undefined && typeof (stream?.write ?? stream?.pipe ?? stream?.getWriter) !== "function") {
        throw ERR_INVALID_ARG_TYPE("stream", ["ReadableStream", "WritableStream", "Stream"], stream);
      }
      if (!showsColors(stream ?? process().stdout)) return text;
    }
    const escape = (code) => `\x1b[${code}m`;
    const ENDS_BOLD_AND_DIM = 22;
    return names.reduceRight((inner, name) => {
      const [start, end] = colors[name].map(escape);
      // Where styled text inside it ends, this style starts again.
      const resumed = colors[name][1] === ENDS_BOLD_AND_DIM ? end + start : start;
      return start + inner.replaceAll(end, (_, at) => (at + end.length < inner.length ? resumed : end)) + end;
    }, text);
  }

  function getCallSites(count = 10, options = undefined) {
    const { check } = errors();
    if (options === undefined && typeof count === "object") [count, options] = [10, count];
    if (options !== undefined) check.boolean(check.object(options, "options").sourceMap ?? false, "options.sourceMap");
    check.integer(count, "frameCount", 1, MOST_CALL_SITES);
    return load("node/call_sites").callSites(getCallSites, count).map((site) => ({
      __proto__: null,
      functionName: site.getFunctionName() ?? "",
      scriptId: site.getFileName() ?? "",
      scriptName: site.getFileName() ?? "",
      lineNumber: site.getLineNumber(),
      column: site.getColumnNumber(),
      columnNumber: site.getColumnNumber(),
    }));
  }

  async function aborted(signal, resource) {
    errors().check.signal(signal ?? null, "signal");
    if (Object(resource) !== resource) errors().check.object(resource, "resource");
    if (!signal.aborted) await new Promise((resolve) => load("node/events").addAbortListener(signal, resolve));
  }

  function parseEnv(content) {
    const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([^\s#=][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;
    const text = errors().check.string(content, "content").replace(/^\ufeff|\r/g, "");
    const variables = { __proto__: null };
    for (const [, name, doubled, single, ticked, bare] of text.matchAll(ASSIGNMENT)) {
      variables[name.trim()] = doubled?.replaceAll("\\n", "\n") ?? single ?? ticked ?? bare.trim();
    }
    return variables;
  }

  function systemError(number) {
    errors().check.number(number, "err");
    if (!(Number.isSafeInteger(number) && number < 0)) throw errors().ERR_OUT_OF_RANGE("err", "a negative integer", number);
    return util.getSystemErrorMap().get(number) ?? Array(2).fill(`Unknown system error ${number}`);
  }

  function convertProcessSignalToExitCode(name) {
    const { signals } = load("node/os").constants;
    return 128 + signals[errors().check.oneOf(name, "signalCode", Object.keys(signals))];
  }

  const util = {
    _extend: (target, source) => (typeof source === "object" ? Object.assign(target, source) : target),
    aborted,
    callbackify,
    convertProcessSignalToExitCode,
    debug: debuglog,
    debuglog,
    deprecate,
    diff: (actual, expected) => load("node/difference").diff(actual, expected),
    format: (...values) => load("web/inspect").format(values),
    formatWithOptions(options, ...values) {
      if (!Array.isArray(options)) errors().check.object(options, "inspectOptions");
      return load("web/inspect").format(values, options);
    },
    getCallSites,
    getSystemErrorMap: () => new Map(host.systemErrors().map(([number, ...names]) => [number, names])),
    getSystemErrorMessage: (number) => systemError(number)[1],
    getSystemErrorName: (number) => systemError(number)[0],
    inherits,
    isArray: Array.isArray,
    isDeepStrictEqual: (first, second, skipsPrototypes) =>
      load("node/deep_equal").isDeepStrictEqual(first, second, skipsPrototypes),
    parseArgs: (configuration) => load("node/util_arguments").parseArgs(configuration),
    parseEnv,
    promisify,
    stripVTControlCharacters: (text) => load("web/terminal").stripEscapes(errors().check.string(text, "str")),
    styleText,
    toUSVString: (text) => `${text}`.toWellFormed(),
    transferableAbortController: () => new (load("web/abort").AbortController)(),
    transferableAbortSignal: (signal) => errors().check.signal(signal ?? null, "signal"),
  };
  load("node/lazy").defineLazily(util, {
    inspect: () => load("web/inspect").inspect,
    types: () => load("node/util_types"),
    TextDecoder: () => load("web/encoding").TextDecoder,
    TextEncoder: () => load("web/encoding").TextEncoder,
    MIMEType: () => load("node/util_mime").MIMEType,
    MIMEParams: () => load("node/util_mime").MIMEParams,
  });
  return util;
};
