function list() {
  return [...arguments];
}
assertEqual([list.call(), list.call(null, 1), list.apply(null), list.apply(null, [, 1])], [[], [1], [], [undefined, 1]]);
assertEqual(list.apply(null, { length: 1, 0: "a" }), ["a"]);
assertThrows(TypeError, () => list.apply(null, 1));
assertThrows(RangeError, () => list.apply(null, { length: 1e6 }));

assertEqual(String((a /* kept */) => a), "(a /* kept */) => a");
assertEqual(String(Math.max), "function max() { [native code] }");
assertEqual(String(list.bind()), "function () { [native code] }");

const add = new Function("a", "b", "return a + b");
assertEqual([add(1, 2), add.name], [3, "anonymous"]);
assertThrows(SyntaxError, () => new Function("/*", "*/) {"));

assert(!add.caller && !add.arguments);
assertThrows(TypeError, () => (() => {}).caller);
assertThrows(TypeError, () => class {}.arguments);

assertEqual(Function.prototype[Symbol.hasInstance].name, "[Symbol.hasInstance]");
assertEqual(String(Object.getOwnPropertyDescriptor(RegExp, "$&").get), "function () { [native code] }");
