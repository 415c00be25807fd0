const makers = [() => ({ a: 1 }), () => [1], () => ({ 0: 1 }), () => function () {}, () => new Proxy({ a: 1 }, {})];
const levels = (object) => [Object.isExtensible(object), Object.isSealed(object), Object.isFrozen(object)];
for (const make of makers) {
  assertEqual(levels(make()), [true, false, false]);
  assertEqual(levels(Object.preventExtensions(make())), [false, false, false]);
  assertEqual(levels(Object.seal(make())), [false, true, false]);
  assertEqual(levels(Object.freeze(make())), [false, true, true]);
}
assertEqual(levels(Object.preventExtensions({})), [false, true, true]);
assertEqual(levels(Object.seal({ get a() {} })), [false, true, true]);
assertThrows(TypeError, () => Object.freeze(new Uint8Array(1)));

class Counter {
  #count = 0;
  next = () => ++this.#count;
}
const counter = Object.freeze(new Counter());
assertEqual([counter.next(), Object.isFrozen(counter)], [1, true]);
