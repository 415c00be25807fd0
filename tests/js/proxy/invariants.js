const frozen = Object.freeze({ fixed: 1 });
const lies = {
  get: [2, "fixed"],
  set: [true, "fixed", 2],
  has: [false, "fixed"],
  deleteProperty: [true, "fixed"],
  defineProperty: [true, "added", {}],
  getOwnPropertyDescriptor: [undefined, "fixed"],
  getPrototypeOf: [null],
  setPrototypeOf: [true, null],
  isExtensible: [true],
  ownKeys: [[]],
};
for (const [trap, [answer, ...rest]] of Object.entries(lies)) {
  assertThrows(TypeError, () => Reflect[trap](new Proxy(frozen, { [trap]: () => answer }), ...rest), trap);
}

const keysOf = (target, keys) => Reflect.ownKeys(new Proxy(target, { ownKeys: () => keys }));
assertEqual(keysOf({}, ["b", "1", "a"]), ["b", "1", "a"]);
assertThrows(TypeError, () => keysOf({}, ["1", "1"]), "duplicate");
assertThrows(TypeError, () => keysOf({}, [1]));
assertThrows(TypeError, () => keysOf(frozen, ["fixed", "extra"]), "extra keys");
assertThrows(TypeError, () => Object.preventExtensions(new Proxy({}, { preventExtensions: () => true })));
assertThrows(TypeError, () => new (new Proxy(class {}, { construct: () => 1 }))());
