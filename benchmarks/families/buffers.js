const bytes = (size) => Uint8Array.from(range(size * 8, scrambled));
const doubles = (size) => Float64Array.from(range(size, scrambled));

benchWhole("index bytes", bytes, (array) => {
  let sum = 0;
  for (let index = 0; index < array.length; index++) sum += array[index] = array[index] | 1;
  return sum;
});
benchWhole("index doubles", doubles, (array) => {
  let sum = 0;
  for (let index = 0; index < array.length; index++) sum += array[index] * 0.5;
  return sum;
});
benchEach("allocate", range, () => new Uint8Array(16).length);
bench("subarray", (size) => {
  const array = bytes(size), starts = range(size);
  return () => starts.reduce((sum, start) => sum + array.subarray(start, start + 4)[0], 0);
});
benchWhole("copy and fill", bytes, (array) => {
  const copy = array.slice().fill(0);
  copy.set(array);
  return copy.reverse().indexOf(255);
});
benchWhole("convert", doubles, (array) => new Int32Array(array).length + Array.from(array).length);
benchWhole("from an array", range, (list) => new Float32Array(list).length);
benchWhole("callbacks", doubles, (array) => array.map((n) => n + 1).reduce((a, b) => a + b));
benchWhole("DataView", (size) => new DataView(bytes(size).buffer), (view) => {
  let sum = 0;
  for (let offset = 0; offset < view.byteLength; offset += 8) view.setUint16(offset, 7), (sum += view.getInt32(offset, true));
  return sum;
});
