// https://nodejs.org/api/util.html#class-utilmimetype, which parses as https://mimesniff.spec.whatwg.org/ does.
"use strict";
(host, load) => {
  const NOT_IN_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
  const NOT_IN_VALUE = /[^\t -~\x80-\xff]/;
  const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)"?[^;]*|([^;]*)))?/gy;
  const lowerCase = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const trimEnd = (text) => text.replace(/(?<![\t\n\r ])[\t\n\r ]+$/, "");

  function checked(text, part, whole = text, forbidden = NOT_IN_TOKEN) {
    const position = text.search(forbidden);
    if (position < 0 && (text !== "" || forbidden === NOT_IN_VALUE)) return text;
    const message = `The MIME syntax for a ${part} in "${whole}" is invalid${position < 0 ? "" : ` at ${position}`}`;
    throw load("node/errors").coded(TypeError, "ERR_INVALID_MIME_SYNTAX", message);
  }

  class MIMEParams {
    #values = new Map();

    delete(name) { this.#values.delete(name); }
    get(name) { return this.#values.get(name) ?? null; }
    has(name) { return this.#values.has(name); }
    entries() { return this.#values.entries(); }
    keys() { return this.#values.keys(); }
    values() { return this.#values.values(); }
    [Symbol.iterator]() { return this.entries(); }
    toJSON() { return this.toString(); }

    set(name, value) {
      [name, value] = [`${name}`, `${value}`];
      this.#values.set(checked(name, "parameter name"), checked(value, "parameter value", value, NOT_IN_VALUE));
    }

    toString() {
      const spell = (value) => (value && !NOT_IN_TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`);
      return Array.from(this.#values, ([name, value]) => `${name}=${spell(value)}`).join(";");
    }
  }

  class MIMEType {
    #type;
    #subtype;
    #params = new MIMEParams();

    constructor(input) {
      const text = `${input}`;
      const [, type, subtype, rest] = /^[\t\n\r ]*([^/]*)\/([^;]*)([^]*)/.exec(text) ?? checked("", "type", text);
      this.#type = lowerCase(checked(type, "type", text));
      this.#subtype = lowerCase(checked(trimEnd(subtype), "subtype", text));
      for (const [, givenName, quoted, bare = ""] of trimEnd(rest).matchAll(PARAMETER)) {
        const name = lowerCase(givenName);
        const value = quoted?.replace(/\\([^])/g, "$1") ?? trimEnd(bare);
        const isValid = name && !NOT_IN_TOKEN.test(name) && (value || quoted === "") && !NOT_IN_VALUE.test(value);
        if (isValid && !this.#params.has(name)) this.#params.set(name, value);
      }
    }

    get type() { return this.#type; }
    set type(text) { this.#type = lowerCase(checked(`${text}`, "type")); }
    get subtype() { return this.#subtype; }
    set subtype(text) { this.#subtype = lowerCase(checked(`${text}`, "subtype")); }
    get essence() { return `${this.#type}/${this.#subtype}`; }
    get params() { return this.#params; }
    toJSON() { return this.toString(); }

    toString() {
      return [this.essence, `${this.#params}`].filter(Boolean).join(";");
    }
  }

  return { MIMEType, MIMEParams };
};
