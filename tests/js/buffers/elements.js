assertEqual([...new Int8Array([127, 128, -129, 1.9, NaN, 2 ** 70])], [127, -128, 127, 1, 0, 0]);
assertEqual([...new Uint8ClampedArray([-1, 0.5, 1.5, 2.5, 300, NaN])], [0, 0, 2, 2, 255, 0]);
assertEqual([...new Uint32Array([-1, "2", , null])], [2 ** 32 - 1, 2, 0, 0]);
assertEqual([...new Float16Array([0.1, 1e5, -0, 6e-8])], [0.0999755859375, Infinity, -0, 2 ** -24]);
assertEqual([...new BigInt64Array([2n ** 63n, -1n])], [-(2n ** 63n), -1n]);
assertEqual([...new Uint8ClampedArray(new Int8Array([-5, 5]))], [0, 5]);
assertThrows(TypeError, () => new BigInt64Array(new Int8Array(1)), "Cannot mix BigInt");
assertThrows(RangeError, () => new Int32Array(new ArrayBuffer(8), 2), "multiple of 4");
assertThrows(RangeError, () => new Float64Array(2 ** 40));

// The bits of a NaN in memory never become a value.
for (const Type of [Float64Array, Float32Array, Float16Array]) {
  assertEqual(new Type(new Uint8Array(8).fill(255).buffer)[0], NaN);
}

// Keys that spell a number never reach the prototype or become properties.
const array = new Uint8Array(2);
for (const key of ["-0", "1.5", "-1", "2", "Infinity", "NaN", "1e+21", "4294967295"]) {
  array[key] = 1;
  assert(!(key in array));
}
array["01"] = 1;
assertEqual(Object.keys(array), ["0", "1", "01"]);
assert(!Reflect.deleteProperty(array, 0) && !Reflect.defineProperty(array, 0, { writable: false }));
assertThrows(TypeError, () => Object.freeze(array));

const view = new DataView(new ArrayBuffer(12), 1);
view.setUint32(1, 0x01020304);
assertEqual([view.getUint8(1), view.getUint16(1, true), view.getInt32(1, true)], [1, 0x0201, 0x04030201]);
view.setBigInt64(3, -2n);
assertEqual([view.getBigUint64(3), view.getFloat64(3)], [2n ** 64n - 2n, NaN]);
assertThrows(RangeError, () => view.getFloat64(4), "outside the bounds");
