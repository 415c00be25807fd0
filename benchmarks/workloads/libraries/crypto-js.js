// load: crypto-js/crypto-js.js
// Sign and encrypt a request body (fixed key and IV, so no randomness).
function run(seed) {
  var { word, text } = inputs(seed);
  var C = CryptoJS, body = text(900), iv = C.MD5("iv" + seed);
  var key = C.PBKDF2(word() + seed, "salt", { keySize: 8, iterations: 40 });
  var enc = C.AES.encrypt(body, key, { iv: iv }).toString();
  var back = C.AES.decrypt(enc, key, { iv: iv }).toString(C.enc.Utf8);
  return [C.MD5(body), C.SHA1(body), C.SHA512(body), C.HmacSHA256(body, key), back === body, enc].join("\n");
}
