// https://console.spec.whatwg.org, with Node's formatting. Plain text is printed without loading inspect.js.
"use strict";
(host, load) => {
  const counts = new Map();
  const timers = new Map();
  let indentation = "";

  function format(values) {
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

  function print(level, values) {
    const text = format(values).toWellFormed();
    host.write(level, indentation ? indentation + text.replaceAll("\n", `\n${indentation}`) : text);
  }

  function printElapsed(label, values) {
    if (!timers.has(label)) return print("warn", [`No such label '${label}'`]);
    const elapsed = load("web/timers").performance.now() - timers.get(label);
    const text = elapsed < 1000 ? `${+elapsed.toFixed(3)}ms` : `${(elapsed / 1000).toFixed(3)}s`;
    print("log", ["%s: %s", label, text, ...values]);
  }

  function group(...values) {
    if (values.length) print("log", values);
    indentation += "  ";
  }

  const console = {
    log: (...values) => print("log", values),
    info: (...values) => print("info", values),
    debug: (...values) => print("debug", values),
    warn: (...values) => print("warn", values),
    error: (...values) => print("error", values),
    dir: (value, options) => print("log", [load("web/inspect").inspect(value, options)]),
    dirxml: (...values) => print("log", values),
    table: (data, columns) => print("log", [Object(data) === data ? load("web/table").table(data, columns) : data]),
    trace: function trace(...values) {
      const error = { name: "Trace", message: format(values) };
      Error.captureStackTrace(error, trace);
      print("error", [error.stack]);
    },
    assert(condition, ...values) {
      if (!condition) print("error", [values.length ? `Assertion failed: ${format(values)}` : "Assertion failed"]);
    },
    count(label = "default") {
      counts.set(`${label}`, (counts.get(`${label}`) ?? 0) + 1);
      print("log", [`${label}: ${counts.get(`${label}`)}`]);
    },
    countReset: (label = "default") => void counts.delete(`${label}`),
    group,
    groupCollapsed: group,
    groupEnd: () => void (indentation = indentation.slice(2)),
    time: (label = "default") => void timers.set(`${label}`, load("web/timers").performance.now()),
    timeLog: (label = "default", ...values) => printElapsed(`${label}`, values),
    timeEnd(label = "default") {
      printElapsed(`${label}`, []);
      timers.delete(`${label}`);
    },
    clear: () => void (indentation = ""),
  };
  Object.defineProperty(console, Symbol.toStringTag, { value: "console", configurable: true });
  return { console };
};
