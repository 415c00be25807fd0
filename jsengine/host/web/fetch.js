// https://fetch.spec.whatwg.org/#fetch-api. Bodies are whole byte arrays: there are no streams, blobs or forms.
"use strict";
(host, load) => {
  const { defineInterface } = load("web/webidl");
  const { TextEncoder, TextDecoder, bytesOf } = load("web/encoding");
  const { URL, URLSearchParams } = load("web/url");
  const { AbortSignal } = load("web/events");
  const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
  const STANDARD_METHODS = ["DELETE", "GET", "HEAD", "OPTIONS", "POST", "PUT"];
  const FORBIDDEN_METHODS = ["CONNECT", "TRACE", "TRACK"];
  const BODILESS_STATUSES = [101, 103, 204, 205, 304];
  const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

  function headerName(name) {
    if (!TOKEN.test(name)) throw new TypeError(`"${name}" is an invalid header name`);
    return `${name}`.toLowerCase();
  }

  function headerValue(value) {
    const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, "");
    if (/[\0\n\r\u0100-\uffff]/.test(text)) throw new TypeError(`"${text}" is an invalid header value`);
    return text;
  }

  class Headers {
    #values = new Map();

    constructor(init = {}) {
      if (Object(init) !== init) throw new TypeError("Headers are made from an object or from pairs");
      for (const pair of Symbol.iterator in init ? init : Object.entries(init)) {
        const items = Object(pair) === pair ? [...pair] : [];
        if (items.length !== 2) throw new TypeError("Each header must be a [name, value] pair");
        this.append(...items);
      }
    }

    append(name, value) {
      name = headerName(name);
      this.#values.set(name, [...(this.#values.get(name) ?? []), headerValue(value)]);
    }

    set(name, value) { this.#values.set(headerName(name), [headerValue(value)]); }
    delete(name) { this.#values.delete(headerName(name)); }
    has(name) { return this.#values.has(headerName(name)); }
    get(name) { return this.#values.get(headerName(name))?.join(", ") ?? null; }
    getSetCookie() { return [...(this.#values.get("set-cookie") ?? [])]; }

    *entries() {
      for (const name of [...this.#values.keys()].sort()) {
        if (name === "set-cookie") yield* this.getSetCookie().map((value) => [name, value]);
        else if (this.#values.has(name)) yield [name, this.get(name)];
      }
    }
    *keys() { for (const [name] of this.entries()) yield name; }
    *values() { for (const [, value] of this.entries()) yield value; }
    forEach(callback, receiver = undefined) {
      for (const [name, value] of this.entries()) callback.call(receiver, value, name, this);
    }
  }
  Headers.prototype[Symbol.iterator] = Headers.prototype.entries;

  // The state of each Request and Response: { bytes, isUsed, headers, ... }, where no body is null bytes.
  const states = new WeakMap();

  function stateOf(message) {
    if (!states.has(message)) throw new TypeError("Illegal invocation");
    return states.get(message);
  }

  function extractBody(body, headers) {
    if (body === null || body === undefined) return null;
    const bytes = bytesOf(body);
    if (bytes) return bytes.slice();
    const type = body instanceof URLSearchParams ? "application/x-www-form-urlencoded" : "text/plain";
    if (!headers.has("content-type")) headers.set("content-type", `${type};charset=UTF-8`);
    return new TextEncoder().encode(`${body}`);
  }

  function requireUnused(state) {
    if (state.isUsed) throw new TypeError("Body is unusable: it has already been read");
    return state;
  }

  function takeBody(message) {
    const state = requireUnused(stateOf(message));
    state.isUsed = state.bytes !== null;
    return state.bytes;
  }

  function withState(type, state) {
    const message = Object.create(type.prototype);
    states.set(message, state);
    return message;
  }

  function defineMessage(type, fields) {
    const readBytes = (message) => takeBody(message) ?? new Uint8Array(0);
    const members = {
      get bodyUsed() { return stateOf(this).isUsed; },
      async bytes() { return readBytes(this); },
      async arrayBuffer() { return readBytes(this).buffer; },
      async text() { return new TextDecoder().decode(readBytes(this)); },
      async json() { return JSON.parse(new TextDecoder().decode(readBytes(this))); },
      clone() {
        const state = requireUnused(stateOf(this));
        return withState(type, { ...state, headers: new Headers(state.headers), bytes: state.bytes?.slice() ?? null });
      },
    };
    Object.defineProperties(type.prototype, Object.getOwnPropertyDescriptors(members));
    for (const field of fields) {
      Object.defineProperty(type.prototype, field, { get() { return stateOf(this)[field]; }, configurable: true });
    }
    defineInterface(type, fields);
  }

  function checkedMethod(method) {
    const upper = `${method}`.toUpperCase();
    if (!TOKEN.test(upper) || FORBIDDEN_METHODS.includes(upper)) throw new TypeError(`'${method}' cannot be used`);
    return STANDARD_METHODS.includes(upper) ? upper : `${method}`;
  }

  function checkedUrl(input) {
    const url = URL.parse(input);
    if (url === null) throw new TypeError(`Failed to parse URL from ${input}`);
    if (url.username || url.password) throw new TypeError(`A request's URL cannot include credentials: ${input}`);
    return url.href;
  }

  class Request {
    constructor(input, init = undefined) {
      const model = input instanceof Request ? stateOf(input) : { url: checkedUrl(input), bytes: null };
      const method = checkedMethod(init?.method ?? model.method ?? "GET");
      const redirect = `${init?.redirect ?? model.redirect ?? "follow"}`;
      if (!["follow", "error", "manual"].includes(redirect)) throw new TypeError(`'${redirect}' is no redirect mode`);
      const source = init?.signal === undefined ? model.signal : init.signal;
      const headers = new Headers(init?.headers ?? model.headers);
      const bytes = extractBody(init?.body, headers) ?? (model.bytes && takeBody(input));
      if (bytes && (method === "GET" || method === "HEAD")) throw new TypeError(`A ${method} cannot have a body`);
      const signal = AbortSignal.any(source ? [source] : []);
      states.set(this, { url: model.url, method, redirect, signal, headers, bytes, isUsed: false });
    }
  }

  const responseState = (fields) => ({
    type: "default", url: "", redirected: false, statusText: "", bytes: null, isUsed: false, ...fields,
  });

  class Response {
    constructor(body = null, init = undefined) {
      const status = Math.trunc(init?.status ?? 200);
      if (!(status >= 200 && status <= 599)) throw new RangeError("A response's status must be from 200 to 599");
      const headers = new Headers(init?.headers);
      const bytes = extractBody(body, headers);
      if (bytes && BODILESS_STATUSES.includes(status)) throw new TypeError(`A ${status} response cannot have a body`);
      states.set(this, responseState({ status, statusText: `${init?.statusText ?? ""}`, headers, bytes }));
    }

    static json(data, init = undefined) {
      const text = JSON.stringify(data);
      if (text === undefined) throw new TypeError("The value has no JSON form");
      const headers = new Headers(init?.headers);
      if (!headers.has("content-type")) headers.set("content-type", "application/json");
      return new Response(text, { ...init, headers });
    }

    static redirect(url, status = 302) {
      if (!REDIRECT_STATUSES.includes(status)) throw new RangeError(`${status} is not the status of a redirect`);
      return new Response(null, { status, headers: { location: new URL(url).href } });
    }

    static error() { return withState(Response, responseState({ type: "error", status: 0, headers: new Headers() })); }

    get ok() { return this.status >= 200 && this.status <= 299; }
  }

  function fetch(input, init = undefined) {
    return new Promise((resolve, reject) => {
      const request = new Request(input, init);
      const { url, method, headers, redirect, signal } = request;
      signal.throwIfAborted();
      const exchange = host.send(url, method, [...headers], takeBody(request), redirect);
      signal.addEventListener("abort", () => {
        reject(signal.reason);
        exchange.abort();
      });
      const toResponse = ({ body, headers, ...fields }) => {
        const bytes = method === "HEAD" || BODILESS_STATUSES.includes(fields.status) ? null : body;
        return withState(Response, responseState({ ...fields, type: "basic", headers: new Headers(headers), bytes }));
      };
      exchange.response.then(toResponse).then(resolve, reject);
    });
  }

  defineInterface(Headers, (headers) => headers.entries());
  defineMessage(Request, ["method", "url", "headers", "redirect", "signal"]);
  defineMessage(Response, ["status", "statusText", "headers", "redirected", "type", "url"]);
  return { fetch, Headers, Request, Response };
};
