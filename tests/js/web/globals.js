assert(self === globalThis);
assert(!Object.keys(globalThis).includes("console"));

// A script may replace or declare any of them, touched or not.
var URL = 1;
let crypto = 2;
function atob() { return 3; }
assertEqual([URL, crypto, atob(), delete globalThis.btoa, typeof btoa], [1, 2, 3, true, "undefined"]);
assert(setTimeout === setTimeout && "value" in Object.getOwnPropertyDescriptor(globalThis, "setTimeout"));
Object.create(globalThis).performance = 4;
assert(Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 60000);

const random = globalThis.crypto;
assert(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(random.randomUUID()));
const words = new Uint32Array(10);
random.getRandomValues(words.subarray(1, 9));
assert(words[0] === 0 && words[9] === 0 && words.some(Boolean));
assertThrows(DOMException, () => random.getRandomValues(new Float64Array(1)));
assertThrows(DOMException, () => random.getRandomValues(new Uint8Array(65537)));
