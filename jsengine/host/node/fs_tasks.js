// The asynchronous forms of `fs`. Each does its work at once, and tells the outcome in a task of its own.
"use strict";
(host, load) => {
  let loaded, timers;
  const operations = () => (loaded ??= load("node/fs_operations"));
  const later = (callback, ...values) => void (timers ??= load("web/timers")).setImmediate(() => callback(...values));

  async function perform(name, ...values) {
    try {
      return operations()[name](...values);
    } finally {
      await new Promise((resolve) => later(resolve));
    }
  }

  return { later, operations, perform };
};
