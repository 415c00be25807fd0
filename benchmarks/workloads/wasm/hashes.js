// load: hash-wasm/dist/index.umd.js
var hashers;
var data = Uint8Array.from({ length: 1 << 18 }, (_, index) => (index * index) >>> 7);
async function start() {
  const names = ["MD5", "SHA1", "SHA256", "SHA512", "SHA3", "BLAKE2b", "BLAKE3", "XXHash64", "CRC32", "RIPEMD160"];
  hashers = await Promise.all(names.map((name) => hashwasm[`create${name}`]()));
  return hashers[0].init().update(data.subarray(0, 64)).digest();
}
function run(seed) {
  data[0] = seed;
  return hashers.map((hasher) => hasher.init().update(data).digest()).join("\n");
}
