import assert from "node:assert/strict";
import fs from "node:fs";
import Module, { builtinModules, createRequire, findPackageJSON, isBuiltin } from "node:module";
import { join } from "node:path";

const same = assert.deepEqual;
const here = process.cwd();
fs.mkdirSync("node_modules/a/lib", { recursive: true });
fs.writeFileSync("node_modules/a/package.json", '{"main": "lib/a.js"}');
fs.writeFileSync("node_modules/a/lib/a.js", "module.exports = { text: require('./a.txt') }");
fs.writeFileSync("node_modules/a/lib/a.txt", "plain");

const require = createRequire(join(here, "absent.js"));
require.extensions[".txt"] = (module, name) => (module.exports = fs.readFileSync(name, "utf8"));
const first = require("a");
same([first, require.resolve("a")], [{ text: "plain" }, join(here, "node_modules/a/lib/a.js")]);
delete require.cache[require.resolve("a")];
assert.notEqual(require("a"), first);
same(require.resolve("./a", { paths: [join(here, "node_modules/a/lib")] }), require.resolve("a"));
same([require.resolve("fs"), require.resolve("node:fs"), require.resolve.paths("fs")], ["fs", "node:fs", null]);
same(findPackageJSON("a", join(here, "absent.js")), join(here, "node_modules/a/package.json"));
same([isBuiltin("fs/promises"), isBuiltin("node:test"), isBuiltin("test"), builtinModules.includes("os")], [true, true, false, true]);
assert.equal(process.getBuiltinModule("fs"), require("fs"));
assert.throws(() => createRequire("relative.js"), { code: "ERR_INVALID_ARG_VALUE" });

const load = Module._load;
Module._load = (name, ...rest) => (name === "mock" ? 42 : load(name, ...rest));
const module = new Module(join(here, "text.js"));
Object.assign(module, { filename: module.id, paths: Module._nodeModulePaths(here) });
module._compile("module.exports = [require('mock'), require('a').text, __dirname]", module.filename);
same(module.exports, [42, "plain", here]);
