// Members of a module that load another script only when they are first read.
"use strict";
(host, load) => {
  // Each becomes an ordinary property once it is read or assigned, so packages and test spies may replace it.
  function defineLazily(target, makers) {
    for (const name of Object.keys(makers)) {
      function set(value) {
        Reflect.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      }
      function get() {
        const value = makers[name]();
        set.call(target, value);
        return value;
      }
      Object.defineProperty(target, name, { get, set, enumerable: true, configurable: true });
    }
    return target;
  }

  return { defineLazily };
};
