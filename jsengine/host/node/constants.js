// The deprecated module that has the constants of `os` and `fs` side by side.
"use strict";
(host, load) => {
  const { fs, os } = load("node/system_constants");
  return Object.freeze({ ...os.dlopen, ...os.errno, ...os.priority, ...os.signals, ...fs });
};
