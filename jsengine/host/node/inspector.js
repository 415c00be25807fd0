// https://nodejs.org/api/inspector.html: only the host opens an inspector.
"use strict";
(host, load) => {
  const { inertClass, refusals } = load("node/denied");
  const inspector = { ...refusals("inspector", "open waitForDebugger"), close() {}, url: () => undefined };
  return load("node/lazy").defineLazily(inspector, {
    Session: () => inertClass("inspector", "Session", load("node/events"), "connect connectToMainThread post"),
    console: () => load("web/console").console,
  });
};
