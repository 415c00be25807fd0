// https://nodejs.org/api/worker_threads.html: this is the main thread, and no other starts.
"use strict";
(host, load) => {
  const environmentData = new Map();
  const untransferable = new WeakSet();
  const threads = {
    ...load("node/denied").refusals("worker_threads", "Worker moveMessagePortToContext postMessageToThread"),
    isMainThread: true,
    isInternalThread: false,
    parentPort: null,
    workerData: null,
    threadId: 0,
    threadName: "",
    resourceLimits: {},
    SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
    getEnvironmentData: (key) => environmentData.get(key),
    setEnvironmentData: (key, value) => void environmentData.set(key, value),
    markAsUncloneable() {},
    markAsUntransferable: (value) => void (Object(value) === value && untransferable.add(value)),
    isMarkedAsUntransferable: (value) => untransferable.has(value),
  };
  return load("node/lazy").defineLazily(threads, {
    MessageChannel: () => load("web/messaging").MessageChannel,
    MessagePort: () => load("web/messaging").MessagePort,
    BroadcastChannel: () => load("web/broadcast").BroadcastChannel,
    receiveMessageOnPort: () => load("web/messaging").receiveMessageOnPort,
  });
};
