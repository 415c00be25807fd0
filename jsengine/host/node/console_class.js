// https://nodejs.org/api/console.html#class-console: a console that writes to streams of one's own.
"use strict";
(host, load) => {
  const { check, coded, ERR_INCOMPATIBLE_OPTION_PAIR } = load("node/errors");
  const { console, consoleMethods } = load("web/console");
  const MOST_GROUP_INDENTATION = 1000;
  const METHODS = Symbol("methods");
  const NAMES = Object.keys(consoleMethods());
  const ignore = () => {};

  // Neither an exception nor an "error" event of the stream reaches the program.
  function writeQuietly(stream, text) {
    try {
      stream.once?.("error", ignore);
      stream.write(text, (error) => {
        if (error && !stream._writableState?.errorEmitted && !stream.listenerCount("error")) stream.once("error", ignore);
      });
    } catch (error) {
      if (error instanceof RangeError && error.message === "Maximum call stack size exceeded") throw error;
    } finally {
      stream.removeListener?.("error", ignore);
    }
  }

  function Console(options, ...rest) {
    if (!new.target && !(this instanceof Console)) return new Console(options, ...rest);
    if (!options || typeof options.write === "function") options = { stdout: options, stderr: rest[0], ignoreErrors: rest[1] };
    const { stdout, stderr = stdout, ignoreErrors = true, colorMode = "auto", inspectOptions } = options;
    const { groupIndentation = 2 } = options;
    for (const [name, stream] of Object.entries({ stdout, stderr })) {
      if (typeof stream?.write !== "function") {
        throw coded(TypeError, "ERR_CONSOLE_WRITABLE_STREAM", `Console expects a writable stream instance for ${name}`);
      }
      Object.defineProperty(this, `_${name}`, { value: stream, writable: true, configurable: true });
    }
    check.oneOf(colorMode, "colorMode", ["auto", true, false]);
    check.integer(groupIndentation, "groupIndentation", 0, MOST_GROUP_INDENTATION);
    if (inspectOptions !== undefined) check.object(inspectOptions, "options.inspectOptions");
    if (inspectOptions?.colors !== undefined && options.colorMode !== undefined) {
      throw ERR_INCOMPATIBLE_OPTION_PAIR("options.inspectOptions.color", "colorMode");
    }

    const streamFor = (level) => (level === "warn" || level === "error" ? this._stderr : this._stdout);
    const write = (level, text) =>
      void (ignoreErrors ? writeQuietly(streamFor(level), `${text}\n`) : streamFor(level).write(`${text}\n`));
    const optionsFor = (level) => ({
      colors: colorMode === "auto" ? load("web/terminal").showsColors(streamFor(level)) : colorMode,
      ...(inspectOptions instanceof Map ? inspectOptions.get(streamFor(level)) : inspectOptions),
    });
    Object.defineProperty(this, METHODS, { value: consoleMethods(write, optionsFor, groupIndentation) });
    // Bound, and through the prototype, so that a subclass's methods count.
    for (const name of NAMES) this[name] = Object.defineProperty(this[name].bind(this), "name", { value: name });
  }

  for (const name of NAMES) {
    Console.prototype[name] = { [name](...values) { this[METHODS][name](...values); } }[name];
  }
  Object.defineProperty(Console, Symbol.hasInstance, {
    value(candidate) {
      return (this === Console && candidate === console) || Object.prototype.isPrototypeOf.call(this.prototype, candidate);
    },
  });
  return { Console };
};
