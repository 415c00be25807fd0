// Microseconds of processor time for a call of each of the builtins that loaders and build tools lean on.
// Run `jsengine --allow-write FOLDER builtins.mjs FOLDER`, and `node builtins.mjs FOLDER`.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import url from "node:url";
import v8 from "node:v8";
import vm from "node:vm";

const SECONDS_EACH = 0.1;
const require = createRequire(import.meta.url);
const folder = fs.mkdtempSync(path.resolve(process.argv[2], "timing"));
const [small, large, module] = ["small", "large", "module.js"].map((name) => path.join(folder, name));
const rows = Array.from({ length: 1000 }, (_, id) => ({ id, name: `tea ${id}`, price: id / 7 }));
const serialized = v8.serialize(rows);
const sandbox = vm.createContext({ cups: 2 }), script = new vm.Script("cups * 2");
fs.writeFileSync(small, "tea\n".repeat(250));
fs.writeFileSync(large, "tea\n".repeat(1 << 20));
fs.writeFileSync(module, "exports.cups = 2");

const cases = {
  "existsSync, absent": () => fs.existsSync(`${small}.absent`),
  "statSync": () => fs.statSync(small),
  "readdirSync": () => fs.readdirSync(folder, { withFileTypes: true }),
  "readFileSync, 1 kB": () => fs.readFileSync(small, "utf8"),
  "readFileSync, 4 MB": () => fs.readFileSync(large, "utf8"),
  "readFileSync, 4 MB of bytes": () => fs.readFileSync(large),
  "writeFileSync, 3 bytes": () => fs.writeFileSync(`${small}.copy`, "tea"),
  "promises.readFile, 1 kB": () => fs.promises.readFile(small),
  "require, again": () => require(module),
  "require of a builtin": () => require("path"),
  "require.resolve": () => require.resolve(module),
  "import, again": () => import(url.pathToFileURL(module).href),
  "path.join": () => path.join(folder, "..", "a", "b.js"),
  "path.resolve": () => path.resolve("a/b.js"),
  "path.relative": () => path.relative(small, module),
  "url.parse": () => url.parse("https://pot.example/tea?cups=2#lid"),
  "process.env": () => process.env.NODE_ENV,
  "process.hrtime": () => process.hrtime(),
  "process.nextTick": () => new Promise(process.nextTick),
  "v8.serialize, 1,000 rows": () => v8.serialize(rows),
  "v8.deserialize, 1,000 rows": () => v8.deserialize(serialized),
  "vm.runInContext": () => script.runInContext(sandbox),
  "vm.runInNewContext": () => script.runInNewContext({ cups: 2 }),
};

const microseconds = ({ user, system } = process.cpuUsage()) => user + system;
for (const [name, action] of Object.entries(cases)) {
  const isAsync = action() instanceof Promise;
  for (let count = 1; ; count *= 2) {
    const start = microseconds();
    for (let left = count; left > 0; left--) isAsync ? await action() : action();
    const spent = microseconds() - start;
    if (spent < (SECONDS_EACH / 2) * 1e6) continue;
    console.log(name.padEnd(30), (spent / count).toFixed(2).padStart(10));
    break;
  }
}
fs.rmSync(folder, { recursive: true });
