import assert from "node:assert/strict";
import vm from "node:vm";

const same = assert.deepEqual;
const sandbox = vm.createContext({ count: 1, doomed: 1, Map: "mine" });
same(vm.runInContext("var a = count + 1; b = 3; count++; let c = 4; function f() { return ++a }; delete doomed; Map", sandbox), "mine");
same(Object.keys(sandbox).sort(), ["Map", "a", "b", "count", "f"]);
same([sandbox.a, sandbox.b, sandbox.count, sandbox.f(), sandbox.a], [2, 3, 2, 3, 3]);
sandbox.a = 10;
sandbox.late = 5;
same(vm.runInContext("var a; function f() { return a + c + late }; f()", sandbox), 19);
same(vm.runInContext("Object.keys(this).sort().join()", sandbox), "Map,a,b,count,f,late");
same([vm.isContext(sandbox), vm.isContext({})], [true, false]);

same(vm.runInNewContext("[typeof process, typeof require, typeof setTimeout].join()"), "undefined,undefined,undefined");
assert.ok(!(vm.runInNewContext("[]") instanceof Array) && Array.isArray(vm.runInNewContext("[]")));
vm.runInNewContext("Array.prototype.changed = 1");
same([].changed, undefined);
same(await vm.runInNewContext("(async () => await x)()", { x: 7 }), 7);
assert.throws(() => vm.runInNewContext("absent"), { name: "ReferenceError" });
assert.throws(() => new vm.Script("("), SyntaxError);
assert.throws(() => vm.runInContext("1", {}), { code: "ERR_INVALID_ARG_TYPE" });
assert.throws(() => vm.runInNewContext("for (;;);", {}, { timeout: 20 }), { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
same(vm.runInNewContext("6 * 7", {}, { timeout: 60_000 }), 42);

const window = vm.createContext({});
vm.runInContext("this.Array = globalThis.Array; this.eval = globalThis.eval; function Set() { return 1 }", window);
same(Object.keys(window).sort(), ["Array", "Set", "eval"]);
same([window.eval("[]") instanceof window.Array, window.Array === Array, window.Set()], [true, false, 1]);
same(vm.runInNewContext("(function (a) { return eval('a') })(2)"), 2);

const script = new vm.Script("globalThis.runs = (globalThis.runs ?? 0) + 1");
same([script.runInThisContext(), script.runInThisContext(), script.runInNewContext()], [1, 2, 1]);
assert.match(vm.runInThisContext("new Error().stack", { filename: "a.js", lineOffset: 2 }), /a\.js:3:1/);
same(vm.compileFunction("return a + b + c", ["a", "b"], { contextExtensions: [{ c: 4 }] })(1, 2), 7);
const plain = vm.createContext(vm.constants.DONT_CONTEXTIFY);
same([vm.runInContext("var v = 1; globalThis", plain) === plain, plain.v], [true, 1]);
