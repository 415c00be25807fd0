// The deprecated module that has the constants of `os`, `fs` and `crypto` side by side.
"use strict";
(host, load) => {
  const { crypto, fs, os } = load("node/system_constants");
  return Object.freeze({ ...os.dlopen, ...os.errno, ...os.priority, ...os.signals, ...fs, ...crypto });
};
