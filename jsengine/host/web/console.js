// https://console.spec.whatwg.org, with Node's formatting. Plain text is printed without loading inspect.js.
"use strict";
(host, load) => {
  function format(values, options) {
    if (options) return load("web/inspect").format(values, options);
    let text = "";
    for (let index = 0; index < values.length; index++) {
      const value = values[index];
      const isPlain = typeof value === "string" ? index > 0 || values.length === 1 || !value.includes("%")
        : typeof value === "number" ? !Object.is(value, -0)
        : typeof value === "boolean" || value === null || value === undefined;
      if (!isPlain) return load("web/inspect").format(values);
      text += index ? ` ${value}` : value;
    }
    return text;
  }

  function spellDuration(milliseconds) {
    if (milliseconds < 1000) return `${+milliseconds.toFixed(3)}ms`;
    if (milliseconds < 60000) return `${(milliseconds / 1000).toFixed(3)}s`;
    const hours = Math.floor(milliseconds / 3600000);
    const clock = new Date(Math.round(milliseconds)).toISOString().slice(-"mm:ss.mmmZ".length, -1);
    return hours ? `${hours}:${clock} (h:mm:ss.mmm)` : `${clock.replace(/^0/, "")} (m:ss.mmm)`;
  }

  // The methods of one console. `write(level, text)` gets each message, and `optionsFor(level)` gives those of `inspect`.
  function consoleMethods(write, optionsFor = () => undefined, groupIndentation = 2, watchers = []) {
    const counts = new Map();
    const timers = new Map();
    const now = () => load("web/timers").performance.now();
    let indentation = "";

    function print(level, values) {
      watchers[0]?.(level, values);
      const text = format(values, optionsFor(level)).toWellFormed();
      write(level, indentation ? indentation + text.replaceAll("\n", `\n${indentation}`) : text);
    }

    function printElapsed(label, values) {
      if (!timers.has(label)) return print("warn", [`No such label '${label}'`]);
      print("log", ["%s: %s", label, spellDuration(now() - timers.get(label)), ...values]);
    }

    function startGroup(values) {
      if (values.length) print("log", values);
      indentation += " ".repeat(groupIndentation);
    }

    const methods = {
      log: (...values) => print("log", values),
      info: (...values) => print("info", values),
      debug: (...values) => print("debug", values),
      warn: (...values) => print("warn", values),
      error: (...values) => print("error", values),
      dir(value = undefined, options = undefined) {
        print("log", [load("web/inspect").inspect(value, { customInspect: false, ...optionsFor("log"), ...options })]);
      },
      dirxml: (...values) => print("log", values),
      table(data = undefined, columns = undefined) {
        if (columns !== undefined) load("node/errors").check.array(columns, "properties");
        const isTabular = typeof data === "object" && data !== null;
        print("log", [isTabular ? load("web/table").table(data, columns, optionsFor("log")) : data]);
      },
      trace(...values) {
        const error = { name: "Trace", message: format(values, optionsFor("error")) };
        Error.captureStackTrace(error, methods.trace);
        print("error", [error.stack]);
      },
      assert(condition = false, ...values) {
        if (condition) return;
        const label = typeof values[0] === "string" ? `Assertion failed: ${values.shift()}` : "Assertion failed";
        print("error", [label, ...values]);
      },
      count(label = "default") {
        label = `${label}`;
        counts.set(label, (counts.get(label) ?? 0) + 1);
        print("log", [`${label}: ${counts.get(label)}`]);
      },
      countReset: (label = "default") => void counts.delete(`${label}`),
      group: (...values) => startGroup(values),
      groupCollapsed: (...values) => startGroup(values),
      groupEnd: () => void (indentation = indentation.slice(groupIndentation)),
      time(label = "default") {
        label = `${label}`;
        if (!timers.has(label)) timers.set(label, now());
      },
      timeLog: (label = "default", ...values) => printElapsed(`${label}`, values),
      timeEnd(label = "default") {
        label = `${label}`;
        printElapsed(label, []);
        timers.delete(label);
      },
      clear: () => void (indentation = ""),
      // These speak to a browser's profiler, and do nothing elsewhere.
      profile() {},
      profileEnd() {},
      timeStamp() {},
    };
    return methods;
  }

  // For the levels of stdout and of stderr: a function that may take a line in the host's place, and says if it did.
  const diversions = [];
  const write = (level, text) =>
    diversions[level === "warn" || level === "error" ? 2 : 1]?.(text) || host.write(level, text);

  // A debugger's function, which is told the level and the values of each message.
  const watchers = [];
  const console = Object.assign(Object.create({}), consoleMethods(write, undefined, undefined, watchers));
  Object.defineProperty(console, Symbol.toStringTag, { value: "console", configurable: true });
  if (host.hasNode()) {
    const get = () => load("node/console_class").Console;
    Object.defineProperty(console, "Console", { get, enumerable: true, configurable: true });
  }
  return { console, consoleMethods, diversions, watchers };
};
