const keys = Array.from({ length: 600 }, (_, index) => (index % 5 ? {} : Symbol()));
const map = new WeakMap(keys.map((key, index) => [key, { index }]));
keys.forEach((key, index) => index % 2 && assert(map.delete(key)));
for (let turn = 0; turn < 600; turn++) map.set({}, turn);
keys.forEach((key, index) => assertEqual(map.get(key), index % 2 ? undefined : { index }));
assertEqual(map.getOrInsertComputed(keys[1], () => "again"), "again");
assertEqual(map.getOrInsert(keys[1], "ignored"), "again");
assert(!map.has(1) && !map.delete("text"));
assertThrows(TypeError, () => map.set(Symbol.for("registered"), 1), "weak map key");
assertThrows(TypeError, () => new WeakSet([1]), "weak set");

// A target lives at least until the jobs have run out.
const reference = new WeakRef({ alive: true });
for (let turn = 0; turn < 100; turn++) new Array(1000).fill(turn);
assertEqual(reference.deref(), { alive: true });

const registry = new FinalizationRegistry(() => {});
registry.register(keys[1], "first", keys[2]);
registry.register(keys[3], "second", keys[2]);
assert(registry.unregister(keys[2]));
assert(!registry.unregister(keys[2]));
assertThrows(TypeError, () => registry.register(keys[1], keys[1]), "must not be same");
