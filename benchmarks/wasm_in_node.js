// The measurements of wasm.py, in Node. Its input is JSON: scripts, a module in base64, and the times to run for.
const { readFileSync } = require("fs");
const { runInThisContext } = require("vm");

const { scripts, binary, argument, seconds } = JSON.parse(readFileSync(0, "utf8"));
const log = console.log;
globalThis.binary = Uint8Array.from(Buffer.from(binary, "base64"));
// The packages must take the same paths as in the other engines.
globalThis.process = undefined;

async function measure() {
  for (const script of scripts) runInThisContext(script);
  const begun = performance.now();
  await globalThis.start?.(globalThis.binary);
  let best = performance.now() - begun;
  for (const duration of seconds) {
    best = Infinity;
    for (let now, end = performance.now() + duration * 1000; (now = performance.now()) < end; ) {
      run(argument);
      best = Math.min(best, performance.now() - now);
    }
  }
  log(best);
}
measure();
