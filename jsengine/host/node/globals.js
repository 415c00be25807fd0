// The globals of a context that has `node`, or can load modules. Each loads only what it needs.
"use strict";
(host, load) => ({
  get require() { return load("node/commonjs").createRequire(null); },
  get process() { return load("node/process"); },
  get Buffer() { return load("node/buffer").Buffer; },
  get global() {
    Reflect.defineProperty(globalThis, Symbol.toStringTag, { value: "global", configurable: true });
    return globalThis;
  },
  get setImmediate() { return load("web/timers").setImmediate; },
  get clearImmediate() { return load("web/timers").clearImmediate; },
  get navigator() { return load("web/navigator").navigator; },
  get Navigator() { return load("web/navigator").Navigator; },
});
