assertEqual(Object.assign({ a: 0 }, null, { a: 1, b: 2 }, "x"), { 0: "x", a: 1, b: 2 });
assertThrows(TypeError, () => Object.assign(Object.freeze({ a: 0 }), { a: 1 }));

const source = { a: 1, b: 2, c: 3 };
const meddling = {
  set a(value) {
    delete source.b;
    source.c = 30;
    source.d = 4;
  },
};
assertEqual(Object.entries(Object.assign(meddling, source)), [["a", undefined], ["c", 30]]);

const copy = Object.assign({}, { a: 1 });
copy.b = 2;
assertEqual(Object.assign({}, Object.freeze(copy)), { a: 1, b: 2 });
assert(!Object.isFrozen(Object.assign({}, copy)));

// Assignment runs inherited setters, also into an empty object.
const base = {};
assertEqual(Object.getPrototypeOf(Object.assign({}, { ["__proto__"]: base })), base);
let seen;
Object.defineProperty(Object.prototype, "a", { set: (value) => (seen = value), configurable: true });
const intercepted = Object.assign({}, { a: 1 });
delete Object.prototype.a;
assertEqual([seen, Object.keys(intercepted)], [1, []]);
