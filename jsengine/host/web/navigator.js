// https://html.spec.whatwg.org/multipage/system-state.html#the-navigator-object, as Node has it.
// It tells nothing of the host: a context has one thread, and the locale that it was given.
"use strict";
(host, load) => {
  const { INTERNAL, defineInterface, requireInternal } = load("web/webidl");

  class Navigator {
    #languages;

    constructor(key = undefined) { requireInternal(key); }

    get hardwareConcurrency() { return 1; }
    get language() { return this.languages[0]; }
    get languages() { return (this.#languages ??= Object.freeze([host.language()])); }
    get userAgent() { return `Node.js/${parseInt(load("node/process").versions.node)}`; }
    get platform() { return load("node/process").platform; }
  }

  defineInterface(Navigator, ["userAgent"]);
  return { Navigator, navigator: new Navigator(INTERNAL) };
};
