// Compiled code follows a buffer that grows, shrinks and moves, also in the middle of a loop.
function sum(view, between) {
  let total = 0;
  for (let index = 0; index < view.length; index++) {
    total += view[index];
    between(index);
  }
  return total;
}
function fill(view, count) {
  for (let index = 0; index < count; index++) view[index] = 1;
}
const at = (view, index) => view[index];
const firstByte = (view) => view.getUint8(0);

for (let round = 0; round < 30; round++) {
  const buffer = new ArrayBuffer(64, { maxByteLength: 1 << 16 });
  const [tracking, fixed, late] = [new Int32Array(buffer), new Int32Array(buffer, 8, 4), new Int32Array(buffer, 32)];
  fill(tracking, 100);
  assertEqual([tracking, fixed, late, new Int32Array(3).fill(2)].map((view) => sum(view, () => {})), [16, 4, 8, 6]);
  assertEqual(sum(tracking, (index) => index === 3 && buffer.resize(1 << 16)), 16);
  fill(late, 1000);
  assertEqual(sum(tracking, (index) => index === 500 && buffer.resize(20)), 501);
  assertEqual([at(tracking, 4), at(tracking, 5), at(fixed, 0), at(late, 0), fixed.length], [1, undefined, undefined, undefined, 0]);
  const view = new DataView(buffer, 16);
  assertEqual(firstByte(view), 1);
  buffer.resize(8);
  assertThrows(TypeError, () => firstByte(view));
  assertEqual(sum(tracking, () => buffer.transfer()), 1);
}
