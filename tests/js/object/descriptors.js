const describe = (descriptor) => Object.getOwnPropertyDescriptor(Object.defineProperty({}, "p", descriptor), "p");
const get = () => 1;
assertEqual(describe({ value: 1 }), { value: 1, writable: false, enumerable: false, configurable: false });
assertEqual(describe({ get, enumerable: 1 }), { get, set: undefined, enumerable: true, configurable: false });
assertEqual(describe(Object.create({ value: 2 })).value, 2);
assertThrows(TypeError, () => describe({ get, value: 1 }), "Invalid property descriptor");
assertThrows(TypeError, () => describe({ set: 1 }), "Setter must be a function");

Object.prototype.writable = true;
const inheriting = describe({ value: 1 });
delete Object.prototype.writable;
assert(inheriting.writable);

// Nothing is defined unless every descriptor is valid.
const target = {};
assertThrows(TypeError, () => Object.defineProperties(target, { good: { value: 1 }, bad: 1 }));
assertEqual(Reflect.ownKeys(target), []);

target.__defineGetter__("legacy", get);
assertEqual([target.legacy, Object.create(target).__lookupGetter__("legacy")], [1, get]);
assertThrows(TypeError, () => Object.setPrototypeOf(target, Object.create(target)), "Cyclic");
