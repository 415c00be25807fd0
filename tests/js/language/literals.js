// Literals, spreading, destructuring and optional chains.
const constant = () => [1, -2.5, "three", null];
constant()[0] = "changed";
assertEqual(constant(), [1, -2.5, "three", null]);
assertEqual(Object.keys([1, , ...[2], , ]), ["0", "2"]);
assertEqual([1, , ...[2], , ].length, 4);
assertEqual(Object.entries({ b: 1, a: 2, b: 3, 0: 4, ...{ c: 5 }, ...null }), [["0", 4], ["b", 3], ["a", 2], ["c", 5]]);
assertEqual(Object.keys({ ["__proto__"]: null }), ["__proto__"]);
assertEqual([0x10n, 0b11n, 0o7n, 1_000n], [16n, 3n, 7n, 1000n]);

const { a = 1, ["b"]: [b, ...others], ...rest } = { b: "xyz", c: 3, 4: 5 };
assertEqual([a, b, others, rest], [1, "x", ["y", "z"], { 4: 5, c: 3 }]);
assertThrows(TypeError, () => { ({} = null); });
assertThrows(TypeError, () => { const [x] = {}; }, "not iterable");

const tag = (strings, ...values) => [strings, values];
const site = () => tag`a${1}\unicode`;
assert(site()[0] === site()[0] && Object.isFrozen(site()[0].raw));
assertEqual([[...site()[0]], [...site()[0].raw], site()[1]], [["a", undefined], ["a", "\\unicode"], [1]]);
assertEqual(`${{ toString: () => "text", valueOf: () => 1 }}${1}${2}`, "text12");

const owner = { self() { return this; } };
let nothing;
assertEqual([nothing?.a.b(missing), nothing?.[missing], owner.absent?.(), delete nothing?.a], [undefined, undefined, undefined, true]);
assert((owner?.self)() === owner && owner.self?.() === owner);
assertThrows(TypeError, () => (nothing?.a).b);
assertThrows(TypeError, () => owner.absent(), "owner.absent is not a function");

const widget = {};
widget.render = function () { return new Error().stack; };
assertEqual(widget.render.name, "");
assert(widget.render().includes("at Object.render ("));

// A literal that starts with a spread is a copy with nothing in common with its source but the values.
{
  class Stamp extends (function (target) { return target; }) {
    #mark = 1;
    static has = object => #mark in object;
  }
  const wide = Object.fromEntries(Array.from("abcdefghij", (key, index) => [key, index]));
  const copy = { ...wide, a: -1, k: 10 };
  copy.j++;
  assertEqual([wide.a, wide.j, wide.k, Object.values(copy).join()], [0, 9, undefined, "-1,1,2,3,4,5,6,7,8,10,10"]);
  assert(!Stamp.has({ ...new Stamp({ a: 1 }) }));
  assert(Object.isExtensible({ ...Object.preventExtensions({ a: 1 }) }));
  assert(Object.getPrototypeOf({ ...Object.assign(Object.create(wide), { z: 1 }) }) === Object.prototype);
  assertEqual([{ ...null }, { ..."ab" }, { ...{ 1: 1, a: 2 } }], [{}, { 0: "a", 1: "b" }, { 1: 1, a: 2 }]);
}
