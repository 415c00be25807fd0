import assert from "node:assert/strict";
import { PassThrough, Readable, Stream } from "node:stream";
import { pipeline } from "node:stream/promises";

// A pipeline that ends in a function gives its result, whether or not that has read everything.
const count = async (source) => (await Array.fromAsync(source)).length;
assert.equal(await pipeline(Readable.from([1, 2, 3]), count), 3);
assert.equal(await pipeline(Readable.from([1, 2]), new PassThrough({ objectMode: true }), count), 2);
assert.equal(await pipeline(["a"], new PassThrough(), async () => "unread"), "unread");
await assert.rejects(pipeline(Readable.from([1]), () => Promise.reject(new Error("own"))), /own/);

const legacy = new Stream();
process.nextTick(() => legacy.emit("error", new Error("early")));
await assert.rejects(pipeline(legacy, () => new Promise(setImmediate)), /early/);

// Small buffers share their memory, so it cannot be taken from them.
const [first, second] = [Buffer.from("first"), Buffer.from("second")];
assert.throws(() => structuredClone(first, { transfer: [first.buffer] }), { name: "DataCloneError" });
assert.throws(() => new ReadableStream({ type: "bytes", start: (controller) => controller.enqueue(first) }), TypeError);
assert.equal(`${first} ${second}`, "first second");
