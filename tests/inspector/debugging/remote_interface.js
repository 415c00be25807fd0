// Drives each feature through chrome-remote-interface. Arguments: that package's folder, and the port.
const assert = require("node:assert/strict");
const connect = require(process.argv[2]);

const SOURCE = `function add(a, b) {
  const sum = a + b;
  return sum;
}
async function main() {
  let total = add(1, 2);
  total += await add(3, 4);
  try { throw new RangeError("caught") } catch {}
  debugger;
  for (globalThis.spins = true; spins; );
  return total;
}
//# sourceURL=main.js`;

(async () => {
  const client = await connect({ host: "127.0.0.1", port: +process.argv[3] });
  const { Debugger, Runtime, Profiler, HeapProfiler } = client;
  const logged = [], chunks = [];
  Runtime.consoleAPICalled(({ args }) => logged.push(args[0].value));
  HeapProfiler.addHeapSnapshotChunk(({ chunk }) => chunks.push(chunk));
  let pause;
  const after = async (action) => ([pause] = await Promise.all([Debugger.paused(), action()]))[0].callFrames[0].location.lineNumber + 1;
  const inFrame = async (expression, more) =>
    (await Debugger.evaluateOnCallFrame({ callFrameId: pause.callFrames[0].callFrameId, expression, ...more })).result;

  await Promise.all([Runtime.enable(), Debugger.enable(), Profiler.enable(), HeapProfiler.enable()]);
  await Profiler.startPreciseCoverage({ callCount: true, detailed: true });
  await Profiler.start();
  await Runtime.evaluate({ expression: SOURCE });
  await Debugger.setBreakpointByUrl({ url: "main.js", lineNumber: 1, condition: "console.log(a), false" });
  const { breakpointId } = await Debugger.setBreakpointByUrl({ url: "main.js", lineNumber: 2, condition: "sum === 3" });
  await Debugger.setPauseOnExceptions({ state: "all" });

  let finished;
  assert.equal(await after(() => void (finished = Runtime.evaluate({ expression: "main()", awaitPromise: true }))), 3);
  assert.deepEqual(pause.hitBreakpoints, [breakpointId]);
  const { result } = await Runtime.getProperties({ objectId: pause.callFrames[0].scopeChain[0].object.objectId });
  assert.deepEqual(result.map(({ name, value }) => [name, value.value]), [["a", 1], ["b", 2], ["sum", 3]]);
  assert.equal((await inFrame("({ a, b })", { generatePreview: true })).preview.properties[1].value, "2");
  const { callFrameId } = pause.callFrames[0];
  await Debugger.setVariableValue({ callFrameId, scopeNumber: 0, variableName: "sum", newValue: { value: 100 } });

  assert.equal(await after(Debugger.stepOut), 7);
  assert.equal(await after(Debugger.stepInto), 2);
  assert.equal(await after(Debugger.stepOut), 8);
  assert.equal((await inFrame("total")).value, 107);
  assert.equal(await after(Debugger.stepOver), 8);
  assert.deepEqual([pause.reason, pause.data.className], ["exception", "RangeError"]);
  assert.equal(await after(Debugger.resume), 9);
  await Debugger.resume();
  await new Promise((done) => setTimeout(done, 100));
  assert.equal(await after(Debugger.pause), 10);
  await inFrame("spins = false");
  await Debugger.resume();
  assert.deepEqual([(await finished).result.value, logged], [107, [1, 3]]);

  const { profile } = await Profiler.stop();
  assert.ok(profile.nodes.some(({ callFrame }) => callFrame.functionName === "main" && callFrame.url === "main.js"));
  const { functions } = (await Profiler.takePreciseCoverage()).result.find(({ url }) => url === "main.js");
  assert.equal(functions.find(({ functionName }) => functionName === "add").ranges[0].count, 2);
  await HeapProfiler.takeHeapSnapshot();
  assert.ok(JSON.parse(chunks.join("")).strings.includes("add"));
  await client.close();
  console.log("done");
})();
