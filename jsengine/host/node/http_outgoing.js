// https://nodejs.org/api/http.html#class-httpoutgoingmessage: a writable stream with headers.
"use strict";
(host, load) => {
  const { Writable } = load("node/stream");
  const { inherit, defineAccessors } = load("node/stream_lifecycle");
  const errors = () => load("node/errors");
  const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
  // From each name in lower case, to [name, value].
  const HEADERS = Symbol("headers");

  function validateHeaderName(name, label = "Header name") {
    if (typeof name === "string" && TOKEN.test(name)) return;
    throw errors().coded(TypeError, "ERR_INVALID_HTTP_TOKEN", `${label} must be a valid HTTP token ["${name}"]`);
  }

  function validateHeaderValue(name, value) {
    if (value === undefined) {
      throw errors().coded(TypeError, "ERR_HTTP_INVALID_HEADER_VALUE", `Invalid value "undefined" for header "${name}"`);
    }
    if (/[^\t -~\x80-\xff]/.test(value)) {
      throw errors().coded(TypeError, "ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`);
    }
  }

  function requireUnsent(message, action) {
    if (!message._header) return;
    throw errors().coded(Error, "ERR_HTTP_HEADERS_SENT", `Cannot ${action} headers after they are sent to the client`);
  }

  // Frameworks put the prototype under objects of their own, for which no constructor has run.
  const headersOf = (message) => (message[HEADERS] ??= new Map());
  const keyOf = (name) => errors().check.string(name, "name").toLowerCase();

  // `headers` is an object, a list of pairs, or a list of names and values by turns.
  function addHeaders(message, headers) {
    if (!Array.isArray(headers)) return Object.entries(headers ?? {}).forEach((pair) => message.setHeader(...pair));
    const flat = Array.isArray(headers[0]) ? headers.flat() : headers;
    if (flat.length % 2) throw errors().ERR_INVALID_ARG_VALUE("headers", headers);
    for (let index = 0; index < flat.length; index += 2) message.removeHeader(flat[index]);
    for (let index = 0; index < flat.length; index += 2) message.appendHeader(flat[index], flat[index + 1]);
  }

  // Ends the time in which headers may change, and gives them as [name, text] pairs.
  function sealHeaders(message, firstLine) {
    const pairs = [...headersOf(message)].flatMap(([key, [name, value]]) => {
      const values = !Array.isArray(value) ? [value] : key === "cookie" ? [value.join("; ")] : value;
      return values.map((each) => [name, `${each}`.replace(/^[\t ]+|(?<![\t ])[\t ]+$/g, "")]);
    });
    message._header = `${firstLine}\r\n${pairs.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n`;
    return pairs;
  }

  function OutgoingMessage(options) {
    // The exchange outlives the writing.
    Writable.call(this, { highWaterMark: options?.highWaterMark, autoDestroy: false });
    this._header = null;
    this.socket = null;
  }
  inherit(OutgoingMessage, Writable);

  Object.assign(OutgoingMessage.prototype, {
    setHeader(name, value) {
      requireUnsent(this, "set");
      validateHeaderName(name);
      validateHeaderValue(name, value);
      headersOf(this).set(name.toLowerCase(), [name, value]);
      return this;
    },

    appendHeader(name, value) {
      requireUnsent(this, "append");
      validateHeaderName(name);
      validateHeaderValue(name, value);
      const entry = headersOf(this).get(name.toLowerCase());
      return entry ? this.setHeader(entry[0], [entry[1], value].flat()) : this.setHeader(name, value);
    },

    setHeaders(headers) {
      if (Array.isArray(headers) || typeof headers?.keys !== "function" || typeof headers.get !== "function") {
        throw errors().ERR_INVALID_ARG_TYPE("headers", ["Headers", "Map"], headers);
      }
      addHeaders(this, [...headers]);
      return this;
    },

    removeHeader(name) {
      const key = keyOf(name);
      requireUnsent(this, "remove");
      headersOf(this).delete(key);
    },

    getHeader(name) { return headersOf(this).get(keyOf(name))?.[1]; },
    hasHeader(name) { return headersOf(this).has(keyOf(name)); },
    getHeaderNames() { return [...headersOf(this).keys()]; },
    getRawHeaderNames() { return Array.from(headersOf(this).values(), ([name]) => name); },

    getHeaders() {
      const headers = { __proto__: null };
      for (const [key, [, value]] of headersOf(this)) headers[key] = value;
      return headers;
    },

    addTrailers() {
      throw errors().ERR_FEATURE_UNAVAILABLE_ON_PLATFORM("HTTP trailers");
    },

    setTimeout(milliseconds, callback) {
      if (callback) this.once("timeout", callback);
      if (this.socket) this.socket.setTimeout(milliseconds);
      else this.once("socket", (socket) => socket.setTimeout(milliseconds));
      return this;
    },
  });
  defineAccessors(OutgoingMessage.prototype, {
    headersSent() { return !!this._header; },
    finished: [function () { return this.writableEnded; }, ownValue("finished")],
    connection: [function () { return this.socket; }, function (socket) { this.socket = socket; }],
  });

  // A setter that leaves an ordinary property.
  function ownValue(name) {
    return function (value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    };
  }

  return { OutgoingMessage, addHeaders, requireUnsent, sealHeaders, validateHeaderName, validateHeaderValue };
};
