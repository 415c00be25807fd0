// https://nodejs.org/api/timers.html
"use strict";
(host, load) => {
  const { setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval } = load("web/timers");
  return {
    setTimeout,
    clearTimeout,
    setImmediate,
    clearImmediate,
    setInterval,
    clearInterval,
    get promises() {
      return load("node/timers_promises");
    },
  };
};
