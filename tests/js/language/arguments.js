// Arguments objects and rest parameters.
function aliased(a, b) {
  a = "a";
  arguments[1] = "b";
  return [arguments[0], b, arguments.length];
}
assertEqual(aliased(1, 2), ["a", "b", 2]);
assertEqual(aliased(1), ["a", undefined, 1]);
assertEqual(aliased(), [undefined, undefined, 0]);

function unlinked(a, b, c) {
  delete arguments[0];
  Object.defineProperty(arguments, 1, { writable: false });
  a = b = c = "new";
  return [...arguments];
}
assertEqual(unlinked(1, 2, 3), [undefined, 2, "new"]);
assertEqual(unlinked(4, 5, 6), [undefined, 5, "new"]);
assertEqual((function (a, a) { a = 3; return [...arguments]; })(1, 2), [1, 3]);

assertEqual((function (a) { "use strict"; a = 2; return arguments[0]; })(1), 1);
assertEqual((function (a = 0) { a = 2; return arguments[0]; })(1), 1);
assertThrows(TypeError, function () { "use strict"; arguments.callee; });
assert((function self() { return arguments.callee === self; })());

for (const object of [(function () { return arguments; })(1), (function (a) { a++; return arguments; })(0)]) {
  assertEqual(Reflect.ownKeys(object), ["0", "length", "callee", Symbol.iterator]);
  assertEqual([Object.prototype.toString.call(object), Array.isArray(object)], ["[object Arguments]", false]);
  object[3] = 1;
  assertEqual(object.length, 1);
}

assertEqual((function (...rest) { rest.pop(); return [rest, arguments.length]; })(1, 2), [[1], 2]);
assertEqual(((a, b, ...rest) => rest)(1), []);
assertEqual(((a, ...rest) => (rest.unshift(a), rest.push(a), rest))(1, 2, 3), [1, 2, 3, 1]);
assertEqual(((a, ...rest) => (rest.push(a), rest))(1), [1]);
assertEqual((function (a, ...rest) { rest[0] = 0; return [rest, [...arguments]]; })(1, 2), [[0], [1, 2]]);
assertEqual(((a, ...[b, c = 3]) => [a, b, c])(1, 2), [1, 2, 3]);
