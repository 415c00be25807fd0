const TYPES = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float16Array, Float32Array, Float64Array];

// Each method agrees with Array's, on both sides of the length at which sorting changes method.
for (const Type of TYPES) {
  for (const length of [0, 7, 37, 330]) {
    const typed = Type.from({ length }, (_, i) => (i * 7919 % 601 - 300) * 1.5);
    const plain = [...typed];
    assertEqual([...typed.toSorted()], plain.toSorted((a, b) => a - b));
    for (const [name, ...values] of [
      ["at", -1], ["indexOf", plain[3]], ["lastIndexOf", plain[3], -2], ["includes", 0.25], ["join", "|"],
      ["toReversed"], ["slice", 2, -1], ["copyWithin", 2, 0, 5], ["fill", 9, 1, -2], ["toSorted", (a, b) => b - a],
      ["filter", x => x > 50], ["findLastIndex", x => x > 50], ["every", x => x > 0], ["reduceRight", (a, b) => a - b, 0],
    ]) {
      const result = typed.slice()[name](...values);
      assertEqual(ArrayBuffer.isView(result) ? [...result] : result, plain.slice()[name](...values));
    }
  }
}

const specials = new Float64Array([NaN, 0, Infinity, -0, -Infinity]);
assertEqual([specials.includes(NaN), specials.indexOf(NaN), specials.indexOf(-0), specials.lastIndexOf(0)], [true, -1, 1, 3]);
new Uint8Array(specials.buffer).fill(255, 0, 8);
assertEqual([...specials.sort()], [-Infinity, -0, 0, Infinity, NaN]);
assertEqual([new Uint8Array([1]).indexOf(257), new BigInt64Array([1n]).indexOf(1)], [-1, -1]);
assertEqual([...new BigInt64Array([1n, -5n, 0n]).sort()], [-5n, 0n, 1n]);

// Converting within one buffer reads every element before writing any.
const bytes = new Uint8Array([1, 2, 3, 4, 0, 0, 0, 0]);
const words = new Uint16Array(bytes.buffer);
words.set(bytes.subarray(0, 4));
assertEqual([...words], [1, 2, 3, 4]);
assertThrows(RangeError, () => words.set([1, 2], 3), "out of bounds");

class Samples extends Float32Array {}
assert(new Samples(2).map(x => x) instanceof Samples && new Samples(2).subarray(1) instanceof Samples);
