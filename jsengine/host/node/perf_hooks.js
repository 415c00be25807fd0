// https://nodejs.org/api/perf_hooks.html: the web's performance timeline, and what Node adds to it.
"use strict";
(host, load) => {
  const timeline = () => load("web/timeline");
  const histograms = () => load("node/histogram");
  const { performance, Performance } = load("web/performance");

  function timerify(work, { histogram } = {}) {
    load("node/errors").check.function(work, "fn");
    function timed(...values) {
      const start = performance.now();
      const finish = () => histogram?.record(Math.ceil((performance.now() - start) * 1e6) || 1);
      const result = new.target ? Reflect.construct(work, values) : Reflect.apply(work, this, values);
      if (!new.target && typeof result?.finally === "function") return result.finally(finish);
      finish();
      return result;
    }
    return Object.defineProperties(timed, { name: { value: `timerified ${work.name}` }, length: { value: work.length } });
  }

  // The loop is the host's, so its idle time is not known here. Node answers so before its loop has started.
  const eventLoopUtilization = () => ({ idle: 0, active: 0, utilization: 0 });
  const nodeTiming = { name: "node", entryType: "node", startTime: 0, get duration() { return performance.now(); } };
  for (const [name, value] of Object.entries({ eventLoopUtilization, timerify, nodeTiming, markResourceTiming() {} })) {
    Reflect.defineProperty(performance, name, { value, writable: true, configurable: true });
  }

  return load("node/lazy").defineLazily({
    performance,
    Performance,
    eventLoopUtilization,
    timerify,
    createHistogram: () => new (histograms().RecordableHistogram)(),
    monitorEventLoopDelay: ({ resolution = 10 } = {}) => new (histograms().DelayHistogram)(resolution),
    constants: {
      NODE_PERFORMANCE_GC_MINOR: 1,
      NODE_PERFORMANCE_GC_MAJOR: 4,
      NODE_PERFORMANCE_GC_INCREMENTAL: 8,
      NODE_PERFORMANCE_GC_WEAKCB: 16,
    },
  }, {
    PerformanceEntry: () => timeline().PerformanceEntry,
    PerformanceMark: () => timeline().PerformanceMark,
    PerformanceMeasure: () => timeline().PerformanceMeasure,
    PerformanceObserver: () => timeline().PerformanceObserver,
    PerformanceObserverEntryList: () => timeline().PerformanceObserverEntryList,
  });
};
