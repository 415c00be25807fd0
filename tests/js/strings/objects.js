"use strict";
const wrapper = Object.assign(new String("ab"), { 5: 1, name: 2 });
assertEqual(Reflect.ownKeys(wrapper), ["0", "1", "5", "length", "name"]);
assertEqual(Object.getOwnPropertyDescriptor(wrapper, 1), {
  value: "b",
  writable: false,
  enumerable: true,
  configurable: false,
});
assertThrows(TypeError, () => (wrapper[0] = "x"));
assertThrows(TypeError, () => (wrapper.length = 0));
assertThrows(TypeError, () => delete wrapper[1]);
assert(Reflect.defineProperty(wrapper, 0, { value: "a" }) && !Reflect.defineProperty(wrapper, 0, { value: "x" }));
assertEqual([Object.create(wrapper)[1], String.prototype.length, String(Symbol("s"))], ["b", 0, "Symbol(s)"]);

class Name extends String {}
assertEqual([new Name("abc").length, new Name("abc") instanceof Name, `${new Name("abc")}`], [3, true, "abc"]);
