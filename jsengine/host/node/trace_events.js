// https://nodejs.org/api/tracing.html, which would write a log.
"use strict";
(host, load) => ({
  ...load("node/denied").refusals("trace_events", "createTracing"),
  getEnabledCategories: () => undefined,
});
