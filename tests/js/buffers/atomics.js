const small = new Int8Array(new SharedArrayBuffer(2));
assertEqual([Atomics.store(small, 0, 383.5), Atomics.add(small, 0, 1), Atomics.load(small, 0)], [383, 127, -128]);
assertEqual([Atomics.compareExchange(small, 0, 128, 6), Atomics.xor(small, 0, 3), ...small], [-128, 6, 5, 0]);
const large = new BigUint64Array(1);
assertEqual([Atomics.sub(large, 0, 1n), large[0]], [0n, 2n ** 64n - 1n]);
assertThrows(TypeError, () => Atomics.load(new Float32Array(1), 0), "not an integer typed array");
assertThrows(RangeError, () => Atomics.load(small, 2));

const flags = new Int32Array(new SharedArrayBuffer(8));
assertEqual([Atomics.wait(flags, 0, 1), Atomics.wait(flags, 0, 0, 1)], ["not-equal", "timed-out"]);
assertThrows(TypeError, () => Atomics.wait(new Int32Array(1), 0, 0, 0));
assertEqual(Atomics.waitAsync(flags, 0, 0, 0), { async: false, value: "timed-out" });

const waits = [0, 0, 0, 1].map(index => Atomics.waitAsync(flags, index, 0));
assert(waits.every(wait => wait.async && wait.value instanceof Promise));
assertEqual([Atomics.notify(flags, 0, 2), Atomics.notify(flags, 0), Atomics.notify(flags, 0), Atomics.notify(flags, 1)],
  [2, 1, 0, 1]);
