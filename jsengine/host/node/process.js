// https://nodejs.org/api/process.html
"use strict";
(host, load) => ({
  env: { NODE_ENV: "production" },
  argv: [],
  version: "v26.0.0",
  versions: { node: "26.0.0" },
  platform: "linux",
  cwd: () => "/",
  nextTick: load("web/timers").nextTick ?? ((callback, ...values) => queueMicrotask(() => callback(...values))),
  emitWarning: (warning, type = "Warning") => load("web/console").console.error(`${type}: ${warning}`),
});
