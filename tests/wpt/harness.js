// Gives testharness.js what it expects of a worker, and collects its results.
(path, readFile, collectGarbage) => {
  const { setTimeout, clearTimeout } = globalThis;
  // A subtest that is still waiting this long after the last result will never finish.
  const PATIENCE = 10000;
  const webFetch = fetch;
  const hidden = (name, value) =>
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });

  hidden("GLOBAL", { isWindow: () => false, isWorker: () => false, isShadowRealm: () => false });
  hidden("location", { href: `http://wpt.test/${path}`, pathname: `/${path}`, search: "" });
  hidden("gc", () => void collectGarbage());
  hidden("fetch", async (url, init) =>
    typeof url === "string" && !URL.canParse(url) ? new Response(readFile(url)) : webFetch(url, init));

  // Called once testharness.js has loaded; what it gives is called after the test's file.
  return (record) => {
    const { promise, resolve } = Promise.withResolvers();
    let timer;
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(timeout, PATIENCE);
    };
    // idlharness.js tests the interfaces that are exposed to the kind of global object that it finds.
    if (path.includes("idlharness")) hidden("DedicatedWorkerGlobalScope", Object);
    setup({ explicit_done: true, explicit_timeout: true });
    add_result_callback(wait);
    add_completion_callback((tests, harness) => {
      clearTimeout(timer);
      for (const test of tests) {
        const reason = test.status === test.PASS ? null : `${test.format_status()}: ${test.message}`;
        record(test.name.toWellFormed(), reason?.toWellFormed() ?? null);
      }
      if (harness.status === harness.ERROR) record("(the file)", `${harness.message}`);
      resolve();
    });
    return (callsDone) => {
      wait();
      if (!callsDone) done();
      return promise;
    };
  };
};
