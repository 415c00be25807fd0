import assert from "node:assert/strict";
import fs from "node:fs";
import promises from "node:fs/promises";
import { join, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

const same = assert.deepEqual;
const fails = (action, code) => assert.throws(action, { code });

fs.writeFileSync("a.txt", "\ufeffthé\r\n");
fs.appendFileSync(pathToFileURL("a.txt"), Uint8Array.of(33));
same(fs.readFileSync("a.txt", "utf8"), "\ufeffthé\r\n!");
same(fs.readFileSync(Buffer.from("a.txt")), Buffer.from("\ufeffthé\r\n!"));
same(fs.readFileSync("a.txt", { encoding: "hex" }), "efbbbf7468c3a90d0a21");
fails(() => fs.writeFileSync("a.txt", "", { flag: "wx" }), "EEXIST");
fails(() => fs.readFileSync("a.txt/b"), process.platform === "win32" ? "ENOENT" : "ENOTDIR");
fails(() => fs.readFileSync(""), "ENOENT");
fails(() => fs.readFileSync({}), "ERR_INVALID_ARG_TYPE");
fails(() => fs.readFileSync("a\0"), "ERR_INVALID_ARG_VALUE");
assert.throws(() => fs.readFileSync("absent"), {
  message: "ENOENT: no such file or directory, open 'absent'", errno: -2, syscall: "open", path: "absent",
});

fs.utimesSync("a.txt", 1, new Date(2500));
const stats = fs.statSync("a.txt");
same([stats.size, stats.isFile(), stats.mtime, stats instanceof fs.Stats], [10, true, new Date(2500), true]);
same(fs.statSync("a.txt", { bigint: true }).mtimeNs, 2_500_000_000n);
same(fs.statSync("absent", { throwIfNoEntry: false }), undefined);
same([fs.existsSync("a.txt"), fs.existsSync("absent"), fs.existsSync(1)], [true, false, false]);

const descriptor = fs.openSync("b.bin", "w+");
same([fs.writeSync(descriptor, "hello"), fs.writeSync(descriptor, Buffer.from("xJx"), 1, 1, 0)], [5, 1]);
same(fs.writevSync(descriptor, [Buffer.from(" y"), Buffer.from("ou")]), 4);
const target = Buffer.alloc(6, ".");
same([fs.readSync(descriptor, target, 1, 4, 0), `${target}`], [4, ".Jell."]);
same((await promisify(fs.read)(descriptor, target, { position: 6 })).bytesRead, 3);
fs.ftruncateSync(descriptor, 2);
same(fs.fstatSync(descriptor).size, 2);
fs.closeSync(descriptor);
fails(() => fs.closeSync(descriptor), "EBADF");

assert.ok(fs.mkdirSync("d/e/f", { recursive: true }).endsWith("d"));
same(fs.mkdirSync("d/e", { recursive: true }), undefined);
fails(() => fs.mkdirSync("d"), "EEXIST");
fails(() => fs.readFileSync("d"), "EISDIR");
fs.copyFileSync("a.txt", "a.txt");
fs.copyFileSync("a.txt", "d/e/c.txt");
fs.renameSync("b.bin", "d/b.bin");
same(fs.readdirSync("d", { recursive: true }).sort(), ["b.bin", "e", `e${sep}c.txt`, `e${sep}f`]);
same(fs.readdirSync("d", { withFileTypes: true }).map((entry) => [entry.name, entry.isDirectory(), entry.parentPath]), [
  ["b.bin", false, "d"], ["e", true, "d"],
]);
same(fs.globSync("**/*.{txt,bin}").sort(), ["a.txt", join("d/b.bin"), join("d/e/c.txt")]);
await promises.cp("d", "copy", { recursive: true, filter: async (path) => !path.endsWith(".bin") });
same([fs.readdirSync("copy"), fs.statSync("copy/e/c.txt").size], [["e"], 10]);
same((await Array.fromAsync(await promises.opendir("copy/e"))).map((entry) => entry.name).sort(), ["c.txt", "f"]);
fails(() => fs.cpSync("d", "d/inner", { recursive: true }), "ERR_FS_CP_EINVAL");
fails(() => fs.rmdirSync("d"), "ENOTEMPTY");
fails(() => fs.rmSync("d"), "ERR_FS_EISDIR");
fs.rmSync("d", { recursive: true });
fs.rmSync("d", { force: true });
assert.match(fs.mkdtempSync("temporary-"), /^temporary-\w{6}$/);

const order = [];
await new Promise((resolve) => {
  fs.readFile("absent", (error) => resolve(order.push(error.code)));
  order.push("returned");
});
same(order, ["returned", "ENOENT"]);
await assert.rejects(promises.readFile("a.txt", { signal: AbortSignal.abort() }), { name: "AbortError" });

const large = Buffer.alloc(3_000_000, "0123456789");
await promises.writeFile("large", (async function* () { yield "<"; yield large; })());
await pipeline(fs.createReadStream("large", { start: 1 }), fs.createWriteStream("piped"));
assert.ok(large.equals(await promises.readFile("piped")));
same(await fs.createReadStream("large", { start: 2, end: 4, encoding: "utf8" }).toArray(), ["123"]);
await assert.rejects(fs.createReadStream("absent").toArray(), { code: "ENOENT" });

const handle = await promises.open("lines", "w+");
await handle.writeFile("one\r\ntwo");
same((await handle.read({ buffer: target, position: 5 })).bytesRead, 3);
same(await Array.fromAsync(handle.readLines({ start: 0 })), ["one", "two"]);
await assert.rejects(handle.stat(), { code: "EBADF" });
