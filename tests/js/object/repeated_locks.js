// Sealing and freezing in turn makes no new shapes, so the tree that a constructor measures stays shallow.
function Locked(turns) {
  this.value = 1;
  for (let turn = 0; turn < turns; turn++) Object.preventExtensions(Object.freeze(Object.seal(this)));
}
for (let instance = 0; instance < 10; instance++) {
  const locked = new Locked(instance === 0 ? 30000 : 1);
  assert(Object.isFrozen(locked));
}
const sealed = Object.seal(Object.preventExtensions({ value: 1 }));
sealed.value = 2;
assertEqual(Object.getOwnPropertyDescriptor(Object.freeze(sealed), "value"), {
  value: 2, writable: false, enumerable: true, configurable: false,
});
