const buffer = new ArrayBuffer(4, { maxByteLength: 1 << 20 });
const tracking = new Uint8Array(buffer).fill(7), fixed = new Uint8Array(buffer, 1, 2);
buffer.resize(2);
assertEqual([tracking.length, fixed.length, fixed.byteOffset, fixed[0]], [2, 0, 0, undefined]);
assertThrows(TypeError, () => fixed.fill(0));
buffer.resize(1 << 20);
assertEqual([tracking.length, [...fixed]], [1 << 20, [7, 0]]);
assertThrows(RangeError, () => buffer.resize(1 << 21));

const moved = buffer.transferToFixedLength(3);
assertEqual([buffer.detached, buffer.byteLength, tracking.length, moved.resizable], [true, 0, 0, false]);
assertEqual([...new Uint8Array(moved.transfer(4))], [7, 7, 0, 0]);
assertThrows(TypeError, () => moved.slice(), "detached");

// An argument whose conversion shrinks the buffer must not let a method reach beyond it.
function shrinking(use) {
  const array = new Int32Array(new ArrayBuffer(4000, { maxByteLength: 4000 })).fill(1);
  return use(array, value => ({ valueOf() { array.buffer.resize(8); return value; } }));
}
assertEqual(shrinking((array, shrink) => [...array.fill(shrink(5))]), [5, 5]);
assertEqual(shrinking((array, shrink) => [...array.copyWithin(shrink(1), 0)]), [1, 1]);
assertEqual(shrinking((array, shrink) => [...array.slice(shrink(1), 4)]), [1, 0, 0]);
assertEqual(shrinking((array, shrink) => array.lastIndexOf(1, shrink(999))), 1);
assertEqual(shrinking((array, shrink) => array.includes(undefined, shrink(0))), true);
assertEqual(shrinking((array, shrink) => [...array.with(0, shrink(3)).subarray(0, 3)]), [3, 1, 0]);
assertEqual(shrinking((array, shrink) => (array.set([4, shrink(5), 6]), [...array])), [4, 5]);
assertEqual(shrinking((array, shrink) => [...array.sort(() => shrink(0))]), [1, 1]);
assertThrows(RangeError, () => shrinking((array, shrink) => new DataView(array.buffer).setInt8(100, shrink(0))));
assertThrows(RangeError, () => shrinking((array, shrink) => Atomics.store(array, 100, shrink(0))));

const shared = new SharedArrayBuffer(1, { maxByteLength: 8 });
const overShared = new Uint8Array(shared);
shared.grow(8);
assertEqual(overShared.length, 8);
assertThrows(RangeError, () => shared.grow(4));
