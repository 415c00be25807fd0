// Each case is `work(count)`, which does an operation that many times and gives a number that engines must agree on.
"use strict";
const crypto = require("crypto");
const EventEmitter = require("events");
const { Readable, Writable, Transform, PassThrough } = require("stream");
const { pipeline } = require("stream/promises");
const { StringDecoder } = require("string_decoder");
const util = require("util");
const zlib = require("zlib");

// Long enough to include collections.
const BATCH_MILLISECONDS = 12;
// A case is over when so many batches in a row have been no faster than the best.
const PATIENCE = 12;
const cases = new Map();

// Each case gets a loop of its own, so that the optimizer sees one operation in it.
function each(name, operation) {
  const loop = `let last; for (let turn = 0; turn < count; turn++) last = operation(); return last; // ${name}`;
  const run = new Function("operation", "count", loop);
  cases.set(name, (count) => run(operation, count));
}

for (const [size, length] of [["short", 32], ["long", 1 << 18]]) {
  const text = "The quick brown fox. ".repeat(length).slice(0, length - 1) + "!";
  const wide = "Žluťoučký kůň 日本語 ".repeat(length).slice(0, length);
  const [bytes, wideBytes, twin, target] = [text, wide, text, text].map((source) => Buffer.from(source));
  const [base64, hex] = [bytes.toString("base64"), bytes.toString("hex")];
  const decoder = new StringDecoder();
  const zipped = zlib.gzipSync(bytes);
  each(`buffer from text, ${size}`, () => Buffer.from(text).length);
  each(`buffer from wide text, ${size}`, () => Buffer.from(wide).length);
  each(`buffer from base64, ${size}`, () => Buffer.from(base64, "base64").length);
  each(`buffer from hex, ${size}`, () => Buffer.from(hex, "hex").length);
  each(`buffer from buffer, ${size}`, () => Buffer.from(bytes).length);
  each(`buffer to text, ${size}`, () => bytes.toString().length);
  each(`buffer to wide text, ${size}`, () => wideBytes.toString().length);
  each(`buffer to base64, ${size}`, () => bytes.toString("base64").length);
  each(`buffer to hex, ${size}`, () => bytes.toString("hex").length);
  each(`buffer byteLength, ${size}`, () => Buffer.byteLength(wide));
  each(`buffer alloc, ${size}`, () => Buffer.alloc(length).length);
  each(`buffer allocUnsafe, ${size}`, () => Buffer.allocUnsafe(length).length);
  each(`buffer concat, ${size}`, () => Buffer.concat([bytes, twin, bytes]).length);
  each(`buffer subarray, ${size}`, () => bytes.subarray(4, 20).length);
  each(`buffer copy, ${size}`, () => bytes.copy(target));
  each(`buffer write, ${size}`, () => target.write(text));
  each(`buffer fill, ${size}`, () => target.fill(7).length);
  each(`buffer equals, ${size}`, () => +bytes.equals(twin));
  each(`buffer indexOf text, ${size}`, () => bytes.indexOf("fox!"));
  each(`buffer indexOf byte, ${size}`, () => bytes.indexOf(33));
  each(`buffer numbers, ${size}`, () => {
    let sum = 0;
    for (let at = 0; at < length; at += 8) {
      target.writeUInt32BE(bytes.readUInt32LE(at), at);
      target.writeDoubleLE(at / 3, at);
      sum += target.readDoubleLE(at) + bytes.readUInt16BE(at);
    }
    return sum;
  });
  const [textEncoder, textDecoder] = [new TextEncoder(), new TextDecoder()];
  each(`TextEncoder encode, ${size}`, () => textEncoder.encode(text).length);
  each(`TextEncoder encode wide, ${size}`, () => textEncoder.encode(wide).length);
  each(`TextEncoder encodeInto, ${size}`, () => textEncoder.encodeInto(text, target).written);
  each(`TextDecoder decode, ${size}`, () => textDecoder.decode(bytes).length);
  each(`TextDecoder decode wide, ${size}`, () => textDecoder.decode(wideBytes).length);
  each(`TextDecoder made anew, ${size}`, () => new TextDecoder().decode(bytes).length);
  each(`TextDecoder in a stream, ${size}`, () => textDecoder.decode(wideBytes, { stream: true }).length);
  each(`string decoder, ${size}`, () => decoder.write(wideBytes).length);
  each(`hash sha256 of text, ${size}`, () => crypto.createHash("sha256").update(text).digest("hex").charCodeAt(0));
  each(`hash sha1 of bytes, ${size}`, () => crypto.createHash("sha1").update(bytes).digest()[0]);
  each(`hash md5 in parts, ${size}`, () => crypto.createHash("md5").update(text).update(bytes).digest("base64").length);
  each(`hash at once, ${size}`, () => crypto.hash("sha256", text).charCodeAt(0));
  each(`hash hmac, ${size}`, () => crypto.createHmac("sha256", "secret").update(text).digest("base64url").length);
  each(`cipher, ${size}`, () => {
    const cipher = crypto.createCipheriv("aes-256-gcm", bytes.subarray(0, 32), bytes.subarray(0, 12));
    return cipher.update(bytes).length + cipher.final().length + cipher.getAuthTag()[0];
  });
  each(`zlib gzip, ${size}`, () => +(zlib.gzipSync(bytes).length > 0));
  each(`zlib gunzip, ${size}`, () => zlib.gunzipSync(zipped).length);
}

for (const [size, count] of [["short", 2], ["long", 200]]) {
  const pairs = Array.from({ length: count }, (_, index) => [`key${index}`, `value ${index}`]);
  const query = `${new URLSearchParams(pairs)}`, path = "/folder".repeat(count);
  const href = `https://user@www.example.com:8080${path}?${query}#top`;
  each(`URL parse, ${size}`, () => new URL(href).pathname.length);
  each(`URL resolve, ${size}`, () => new URL(`..${path}`, href).href.length);
  each(`URL searchParams, ${size}`, () => new URL(href).searchParams.get("key1").length);
  each(`URL query to text, ${size}`, () => new URLSearchParams(pairs).toString().length);
  each(`URL setters, ${size}`, () => {
    const url = new URL(href);
    url.pathname = "/other";
    url.searchParams.set("page", "2");
    return url.href.length;
  });
}

for (const [size, length] of [["short", 3], ["long", 2000]]) {
  const chunks = Array.from({ length }, () => Buffer.alloc(1024));
  const eachAwaited = (name, operation) => cases.set(`stream ${name}, ${size}`, async (count) => {
    let last;
    for (let turn = 0; turn < count; turn++) last = await operation();
    return last;
  });
  const source = (left = length) => new Readable({ read() { this.push(left-- > 0 ? chunks[left] : null); } });
  function sink(total) {
    return new Writable({ write: (chunk, encoding, callback) => ((total.bytes += chunk.length), callback()) });
  }
  eachAwaited("pipe", () => new Promise((resolve) => {
    const total = { bytes: 0 };
    source().pipe(new PassThrough()).pipe(sink(total)).on("finish", () => resolve(total.bytes));
  }));
  eachAwaited("pipeline", async () => {
    const total = { bytes: 0 };
    const halve = new Transform({ transform: (chunk, encoding, callback) => callback(null, chunk.subarray(512)) });
    await pipeline(Readable.from(chunks), halve, sink(total));
    return total.bytes;
  });
  eachAwaited("iteration", async () => {
    let total = 0;
    for await (const chunk of Readable.from(chunks)) total += chunk.length;
    return total;
  });
  eachAwaited("writes", () => new Promise((resolve) => {
    const total = { bytes: 0 };
    const stream = sink(total);
    for (const chunk of chunks) stream.write(chunk);
    stream.end(() => resolve(total.bytes));
  }));
  const webSource = (left = length) =>
    new ReadableStream({ pull: (controller) => (left-- > 0 ? controller.enqueue(chunks[left]) : controller.close()) });
  eachAwaited("web reader", async () => {
    let total = 0;
    for (let reader = webSource().getReader(), step; !(step = await reader.read()).done; ) total += step.value.length;
    return total;
  });
  eachAwaited("web iteration", async () => {
    let total = 0;
    for await (const chunk of webSource()) total += chunk.length;
    return total;
  });
  eachAwaited("web pipe", async () => {
    let total = 0;
    const halve = new TransformStream({ transform: (chunk, controller) => controller.enqueue(chunk.subarray(512)) });
    await webSource().pipeThrough(halve).pipeTo(new WritableStream({ write: (chunk) => void (total += chunk.length) }));
    return total;
  });
}

const emitter = new EventEmitter().on("one", () => {}).on("two", () => {}).on("two", () => {});
const record = { id: 7, name: "seven", tags: ["a", "b"], nested: { when: new Date(0), values: [1, 2, 3] } };
const twinRecord = structuredClone(record);
each("events emit", () => emitter.emit("one", 1) + emitter.emit("two", 1, 2));
each("events once", () => +emitter.once("three", () => {}).emit("three"));
each("util inspect", () => util.inspect(record).length);
each("util format", () => util.format("%s has %d items", "cart", 3).length);
each("util isDeepStrictEqual", () => +util.isDeepStrictEqual(record, twinRecord));
each("random bytes", () => crypto.randomBytes(16).length);
each("random UUID", () => crypto.randomUUID().length);

// Rows of a name, nanoseconds and the result. `clock()` gives milliseconds of processor time, in all threads; so a batch
// during which a compiler was at work is slow, and `isCompiling()` keeps the case going meanwhile.
module.exports = async function measure(texts, clock, isCompiling) {
  const rows = [];
  for (const [name, work] of cases) {
    if (texts.length > 0 && !texts.some((text) => name.includes(text))) continue;
    let best = Infinity;
    for (let count = 1, steady = 0; steady < PATIENCE; ) {
      const started = clock();
      await work(count);
      const taken = clock() - started;
      if (taken < BATCH_MILLISECONDS / 2) {
        count *= 2;
        continue;
      }
      steady = isCompiling() || taken / count < 0.95 * best ? 0 : steady + 1;
      best = Math.min(best, taken / count);
    }
    rows.push([name, best * 1e6, await work(1)]);
  }
  return rows;
};
