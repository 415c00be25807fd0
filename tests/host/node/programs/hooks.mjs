// What packages replace and bend in Node's builtins.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import Module, { createRequire } from "node:module";
import { PassThrough } from "node:stream";
import tls from "node:tls";
import zlib from "node:zlib";

const same = assert.deepEqual;
const require = createRequire(import.meta.url);
const files = { "a.jsx": "exports.a = A", "b.js": "const hidden = 2", "c.js": "export const c = 3" };
for (const name in files) fs.writeFileSync(name, files[name]);

require.extensions[".jsx"] = (module, name) => module._compile(fs.readFileSync(name, "utf8").replace("A", "1"), name);
same(require("./a").a, 1);

const { _compile } = Module.prototype;
Module.prototype._compile = function (...values) { return _compile.apply(this, values); };
same(require("./c.js").c, 3);

const [, tail] = Module.wrapper;
Module.wrapper[1] = `\nexports.hidden = hidden;${tail}`;
same(require("./b.js").hidden, 2);
Module.wrapper[1] = tail;

process.env.TEA = "green";
same([structuredClone(process.env).TEA, require("util").inspect(process.env)[0]], ["green", "{"]);

let captured = "";
const { write } = process.stdout;
process.stdout.write = (text) => (captured += text);
console.log("%d cups", 2);
process.stdout.write = write;
same(captured, "2 cups\n");

same(new crypto.createHash("md5").update("a").digest("hex"), crypto.hash("md5", "a"));
same([new Buffer.allocUnsafeSlow(2).length, new Buffer.from("a").length], [2, 1]);
same([process.binding("util").isDate(new Date()), "fs" in process.binding("natives")], [true, true]);
assert.throws(() => new (process.binding("tty_wrap").TTY)(0), { code: "ERR_ACCESS_DENIED" });
const { RSA_PKCS1_OAEP_PADDING, SSL_OP_NO_TLSv1, TLS1_2_VERSION } = await import("node:constants");
same([RSA_PKCS1_OAEP_PADDING, SSL_OP_NO_TLSv1, TLS1_2_VERSION], [4, 0x4000000, 771]);
assert.throws(() => process.binding("tea"), /No such module: tea/);
same(typeof new tls.TLSSocket(new PassThrough())._handle._parentWrap.constructor, "function");
same(["GET", "HEAD"].map((method) => new http.ServerResponse({ method })._hasBody), [true, false]);

const inflate = new zlib.Inflate(), packed = zlib.deflateSync("green tea"), output = Buffer.alloc(12);
inflate._handle.writeSync(zlib.constants.Z_FINISH, packed, 0, packed.length, output, 1, 11);
same([output.toString("latin1", 1, 10), inflate._writeState[0]], ["green tea", 2]);

const [sender, receiver] = [new BroadcastChannel("pot"), new BroadcastChannel("pot")];
sender.onmessage = () => assert.fail("it heard itself");
sender.postMessage(new Set([1]));
same((await once(receiver, "message"))[0].data, new Set([1]));
for (const channel of [sender, receiver]) channel.close();

const handle = await fs.promises.open("b.js");
await Promise.all([once(handle, "close"), handle.createReadStream().toArray()]);
