import assert from "node:assert/strict";
import v8 from "node:v8";

const cycle = { 1: "one", name: "cycle" };
cycle.self = cycle;
const WRITTEN_BY_NODE = [
  [[undefined, null, true, -1, 0.5, -0, "é", "茶", -(2n ** 70n), 0n],
    "ff0f410a5f305449014e000000000000e03f4e00000000000000802201e9630236835a21000000000000000040000000000000005a0024000a"],
  [cycle,
    "ff0f6f490222036f6e6522046e616d6522056379636c65220473656c665e007b03"],
  [Object.assign([1, , 3], { more: 1 }),
    "ff0f6103490049024904490622046d6f72654902400303"],
  [[new Date(5), /a/giu, new Map([[{}, new Set("ab")]]), Object(1), Object("s"), Object(false), Object(1n)],
    "ff0f410744000000000000144052220161133b6f7b00272201612201622c023a026e000000000000f03f73220173787a100100000000000000240007"],
  [[Buffer.from("ab"), Int16Array.of(1, -2), new DataView(new ArrayBuffer(1)), Uint8Array.of(7).buffer],
    "ff0f41045c0a0261625c03040100feff5c090100420107240004"],
];
for (const [value, hex] of WRITTEN_BY_NODE) {
  const bytes = Buffer.from(hex, "hex");
  assert.equal(v8.serialize(value).toString("hex"), hex);
  assert.deepEqual(v8.deserialize(bytes), value);
  for (let length = 0; length < bytes.length; length++) assert.throws(() => v8.deserialize(bytes.subarray(0, length)));
}
const error = new RangeError("why", { cause: [1] });
assert.deepEqual(v8.deserialize(v8.serialize(error)), error);
for (const value of [() => {}, Symbol(), new WeakMap(), Promise.resolve()]) {
  assert.throws(() => v8.serialize({ value }), /could not be cloned/);
}

const serializer = new v8.Serializer();
const view = new Uint8Array(new ArrayBuffer(4), 1, 2);
serializer.writeHeader();
serializer.writeValue([view, view.buffer]);
serializer.writeUint64(1, 2);
const deserializer = new v8.Deserializer(serializer.releaseBuffer());
deserializer.readHeader();
const [copy, buffer] = deserializer.readValue();
assert.deepEqual([copy.byteOffset, copy.buffer === buffer, deserializer.readUint64()], [1, true, [1, 2]]);
