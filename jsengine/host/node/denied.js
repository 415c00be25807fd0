// For the builtins that would reach outside. They load, since packages import much that they never call.
"use strict";
(host, load) => {
  function denied(name) {
    const message = `${name} is not allowed: scripts reach no socket, process or thread of the host`;
    return load("node/errors").coded(Error, "ERR_ACCESS_DENIED", message);
  }

  // An object with a function for each of the names, which throws if it is called or constructed.
  function refusals(owner, names, { isAsync = false } = {}) {
    const refusal = (name) => ({
      [name]: function () {
        if (isAsync) return Promise.reject(denied(`${owner}.${name}`));
        throw denied(`${owner}.${name}`);
      },
    });
    return Object.assign({}, ...names.split(" ").map(refusal));
  }

  // A constructor that may also be called on an object, as `util.inherits` has it, and whose methods refuse.
  function inertClass(owner, name, Base, methods) {
    const { [name]: Class } = {
      [name]: function (...values) {
        if (!(this instanceof Class)) return new Class(...values);
        Base.call(this);
      },
    };
    Object.setPrototypeOf(Class, Base);
    Object.setPrototypeOf(Class.prototype, Base.prototype);
    Object.assign(Class.prototype, refusals(`${owner}.${name}`, methods));
    return Class;
  }

  return { denied, inertClass, refusals };
};
