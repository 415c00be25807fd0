import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import constants from "node:constants";
import channels from "node:diagnostics_channel";
import domain from "node:domain";
import { EventEmitter } from "node:events";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import punycode from "node:punycode";
import url from "node:url";

const same = assert.deepEqual;
same(["1.2.3.4", "01.2.3.4", "::", "1::2::3", "::ffff:1.2.3.4", "fe80::1%a", "1:2:3:4:5:6:7"].map(net.isIP), [4, 0, 6, 0, 6, 6, 0]);
const blocked = new net.BlockList();
blocked.addSubnet("192.0.2.0", 24);
same([blocked.check("192.0.2.9"), blocked.check("192.0.3.9"), blocked.check("::ffff:c000:209", "ipv6")], [true, false, true]);
same([punycode.toASCII("a@thé.example"), punycode.toUnicode("xn--th-cja.example")], ["a@xn--th-cja.example", "thé.example"]);
same([os.constants.signals.SIGTERM, constants.ENOENT, constants.S_IFDIR], [15, 2, 0o40000]);

same(path.posix.relative("/a/b/c", "/a/d"), "../../d");
same(path.win32.resolve("C:\\a", "d:/b", "..\\c"), "d:\\c");
same(path.win32.parse("\\\\host\\share\\a.b.c"), { root: "\\\\host\\share\\", dir: "\\\\host\\share\\", base: "a.b.c", ext: ".c", name: "a.b" });
same(["a/b/c.js", "a/.b/c.js", "a/c.ts"].map((each) => path.posix.matchesGlob(each, "a/**/*.{js,ts}")), [true, false, true]);
same(url.resolve("http://u@h:1/a/b?q", "../c d#e"), "http://u@h:1/c%20d#e");
same(url.pathToFileURL("/a #?%~@", { windows: false }).href, "file:///a%20%23%3F%25%7E@");
same(url.fileURLToPath("file://host/a%20b", { windows: true }), "\\\\host\\a b");

const events = [];
const tracer = channels.tracingChannel("tea");
const store = new AsyncLocalStorage();
tracer.subscribe(Object.fromEntries(["start", "end", "asyncStart", "asyncEnd", "error"].map((name) => [name, () => events.push(name)])));
tracer.start.bindStore(store, ({ cups }) => cups);
same(await tracer.tracePromise(async () => store.getStore(), { cups: 2 }), 2);
assert.throws(() => tracer.traceSync(assert.fail));
same(events, ["start", "end", "asyncStart", "asyncEnd", "start", "error", "end"]);

const guarded = domain.create().on("error", (error) => events.push(error.message));
guarded.intercept(assert.fail)(new Error("intercepted"));
same(events.at(-1), "intercepted");

process.env.NUMBER = 1;
same([process.env.NUMBER, `${process}`, global, process.on("x", () => {}) instanceof EventEmitter], ["1", "[object process]", globalThis, true]);
assert.ok(process.hrtime.bigint() <= process.hrtime.bigint() && process.memoryUsage().heapUsed > 0);
