// Each case makes something with the host's services or ICU, and returns a function that uses it later.
var cases = {};
const text = (bytes) => new TextDecoder().decode(bytes);
const bytes = (string) => new TextEncoder().encode(string);
const MOMENT = Date.UTC(2024, 2, 4, 5, 6, 7);
const drain = async (stream) => [...new Uint8Array(await new Response(stream).arrayBuffer())];

cases["Intl formats"] = () => {
  const number = new Intl.NumberFormat("de", { style: "currency", currency: "EUR" }), bound = number.format;
  const date = new Intl.DateTimeFormat("ja", { dateStyle: "full", timeStyle: "long", timeZone: "Asia/Tokyo" });
  const [list, relative] = [new Intl.ListFormat("fr"), new Intl.RelativeTimeFormat("es", { numeric: "auto" })];
  const [duration, names] = [new Intl.DurationFormat("de"), new Intl.DisplayNames("fi", { type: "region" })];
  const use = () => [
    bound(1234.5), number.formatRange(1, 2), date.format(MOMENT), date.formatRange(0, MOMENT), list.format("abc"),
    relative.format(-1, "day"), duration.format({ hours: 2 }), names.of("SE"), date.resolvedOptions(),
  ];
  return use(), use;
};
cases["Intl text"] = () => {
  const { compare } = new Intl.Collator("sv"), plural = new Intl.PluralRules("pl"), locale = new Intl.Locale("zh-TW");
  const segments = new Intl.Segmenter("en", { granularity: "word" }).segment("one two three");
  const cursor = segments[Symbol.iterator]();
  cursor.next(), compare("a", "b"), plural.select(1), "ä".localeCompare("z", "de"), (1).toLocaleString("hi");
  return () => [
    compare("ä", "z"), plural.select(5), `${locale.maximize()}`, segments.containing(5), [...cursor],
    "ä".localeCompare("z", "de"), (1e7).toLocaleString("hi"),
  ];
};
cases.Temporal = () => {
  const zoned = Temporal.ZonedDateTime.from("2024-03-30T12:00[Europe/Paris][u-ca=hebrew]"), date = new Date(MOMENT);
  const values = [zoned, zoned.toInstant(), zoned.toPlainDateTime(), zoned.toPlainTime(), zoned.withTimeZone("+05:30")];
  date.getHours(), zoned.hoursInDay;
  return () => [values.map((each) => each.add({ hours: 24 })), zoned.monthCode, zoned.toLocaleString("en-u-ca-hebrew")];
};
cases.URL = () => {
  const url = new URL("https://straße.example/a?b=1"), parameters = url.searchParams;
  return () => (parameters.append("c", "é"), [url.href, new URL("../x", url).href]);
};
cases.decoders = () => {
  const parts = { "utf-8": [0xe2, 0x82, 0xac], shift_jis: [0x93, 0x8c], gb18030: [0xd6, 0xd0], "utf-16le": [65, 1] };
  const begun = Object.entries(parts).map(([label, [first, ...rest]]) => {
    const decoder = new TextDecoder(label);
    decoder.decode(Uint8Array.of(first), { stream: true });
    return () => decoder.decode(Uint8Array.from(rest));
  });
  return () => begun.map((finish) => finish());
};
cases.events = () => {
  const target = new EventTarget(), controller = new AbortController(), heard = [];
  const signal = AbortSignal.any([controller.signal]);
  target.addEventListener("e", (event) => heard.push(event.detail), { signal });
  const send = (detail) => target.dispatchEvent(new CustomEvent("e", { detail }));
  return () => (send(1), controller.abort(), send(2), [heard, signal.reason.name]);
};
cases.bodies = () => {
  const form = new FormData(), blob = new Blob(["a", bytes("b")]);
  form.append("file", new File([blob], "f.txt", { lastModified: 1 }));
  const request = new Request("https://example.com/", { method: "POST", body: form, headers: { a: "1" } });
  const response = Response.json({ n: 1 });
  return async () => [await (await request.formData()).get("file").text(), await response.json(), blob.size];
};
cases["web streams"] = () => {
  const { readable, writable } = new TextEncoderStream(), writer = writable.getWriter();
  writer.write("before ");
  return () => (writer.write("after"), writer.close(), new Response(readable).text());
};
cases["unused compression streams"] = () => {
  const [packer, unpacker] = [new CompressionStream("gzip"), new DecompressionStream("gzip")];
  return () => drain(new Blob(["abc"]).stream().pipeThrough(packer).pipeThrough(unpacker));
};
cases.channels = () => {
  const { port1, port2 } = new MessageChannel(), copy = structuredClone(new Map([[1, new DOMException("m")]]));
  return () => new Promise((resolve) => {
    port2.onmessage = ({ data }) => (port2.close(), resolve(data.get(1).message));
    port1.postMessage(copy);
  });
};
cases.timers = () => {
  clearTimeout(setTimeout(() => {}, 5)), performance.mark("made");
  const storage = new (require("async_hooks").AsyncLocalStorage)(), timers = require("timers/promises");
  const inside = storage.run("kept", () => require("async_hooks").AsyncLocalStorage.snapshot());
  return async () => [await timers.setTimeout(1, 2), await timers.setImmediate(3), inside(() => storage.getStore())];
};
cases["web keys"] = () => {
  const key = crypto.subtle.importKey("raw", bytes("secret"), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const digest = crypto.subtle.digest("SHA-1", bytes("a"));
  return async () => [await crypto.subtle.sign("HMAC", await key, bytes("a")), await digest].map((each) => Buffer.from(each));
};
cases.hashes = () => {
  const { createHash, createHmac, createSecretKey } = require("crypto"), key = createSecretKey("secret");
  const hash = createHash("sha256").update("a"), mac = createHmac("md5", key).update("a");
  createHash("sha1").update("a".repeat(1e5)).digest();
  return () => [hash.copy().digest("hex"), hash.update("b").digest("hex"), mac.update("b").digest("hex")];
};
cases.zlib = () => {
  const zlib = require("zlib"), packed = zlib.gzipSync("abc"), stream = zlib.createGunzip();
  return () => (stream.end(packed), require("stream/consumers").text(stream));
};
cases["Node's streams"] = () => {
  const stream = new (require("stream").PassThrough)({ objectMode: true }), emitter = new (require("events"))();
  const decoder = new (require("string_decoder").StringDecoder)(), buffer = Buffer.from("€");
  decoder.write(buffer.subarray(0, 1));
  emitter.once("e", (value) => stream.end(value));
  return () => (emitter.emit("e", decoder.end(buffer.subarray(1))), stream.toArray());
};
cases.vm = () => {
  const vm = require("vm"), sandbox = vm.createContext({ n: 1 }), script = new vm.Script("[++n, typeof process]");
  script.runInContext(sandbox);
  return () => [script.runInContext(sandbox), sandbox.n];
};
cases["every builtin module"] = () => {
  const loaded = require("module").builtinModules.flatMap((name) => {
    try { return [require(name)]; } catch { return []; }
  });
  return () => [loaded.map((each) => Object.keys(each).length), require("path").relative("/a", "/b"), process.env];
};
cases["every global"] = () => {
  const values = Object.getOwnPropertyNames(globalThis).map((name) => name !== "use" && globalThis[name]);
  return () => values.filter((value) => typeof value === "function").map((value) => value.name).sort();
};
cases.util = () => {
  const { inspect, format, promisify } = require("util"), assert = require("assert"), later = promisify(setTimeout);
  inspect(new Set([1]));
  return async () => (assert.deepStrictEqual([1], [1]), [format("%o", new Map()), await later(1, "x")]);
};
cases["a string that is being built, and a switch over strings"] = () => {
  let built = "";
  const names = Array.from({ length: 40 }, (_, index) => `name${index}`);
  const choose = Function("name", `switch (name) { ${names.map((name, n) => `case "${name}": return ${n};`).join("")} }`);
  const append = () => names.forEach((name) => (built += name + choose(name)));
  append();
  const start = built;
  return () => (append(), [start, built]);
};
