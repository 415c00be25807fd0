// What each KeyObject and CryptoKey holds. It is kept apart so that asking whether a value is one loads no cryptography.
"use strict";
(host, load) => {
  const keyObjects = new WeakMap();
  const cryptoKeys = new WeakMap();
  return {
    keyObjects,
    cryptoKeys,
    isKeyObject: (value) => keyObjects.has(value),
    isCryptoKey: (value) => cryptoKeys.has(value),
  };
};
