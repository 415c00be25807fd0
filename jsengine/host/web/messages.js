// https://fetch.spec.whatwg.org/#request-class and #response-class
"use strict";
(host, load) => {
  const {
    INTERNAL, defineInterface, isObject, requireArguments, toByteString, toChoice, toDictionary, toText, wrongType,
  } = load("web/webidl");
  const { Headers, TOKEN, copyHeaders, freezeHeaders } = load("web/headers");
  const { defineBodyMembers, extractBody, readBytes } = load("web/body");
  const STANDARD_METHODS = ["GET", "POST", "DELETE", "HEAD", "OPTIONS", "PUT"];
  const FORBIDDEN_METHODS = ["CONNECT", "TRACE", "TRACK"];
  const BODILESS_STATUSES = [101, 103, 204, 205, 304];
  const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
  // What each option of a request may be, with its default first. Only `redirect` changes what is done.
  const CHOICES = {
    cache: ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"],
    credentials: ["same-origin", "omit", "include"],
    mode: ["cors", "no-cors", "same-origin"],
    redirect: ["follow", "error", "manual"],
    referrerPolicy: [
      "", "no-referrer", "no-referrer-when-downgrade", "same-origin", "origin", "strict-origin",
      "origin-when-cross-origin", "strict-origin-when-cross-origin", "unsafe-url",
    ],
  };
  let isResponse, requestStateOf, responseStateOf, isRequest;

  function toMethod(value) {
    const method = `${value}`, upper = method.toUpperCase();
    if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method`);
    if (FORBIDDEN_METHODS.includes(upper)) throw new TypeError(`The HTTP method '${method}' cannot be used`);
    return STANDARD_METHODS.includes(upper) ? upper : method;
  }

  function toUrl(input) {
    try {
      return new (load("web/url").URL)(input);
    } catch (cause) {
      throw new TypeError(`Failed to parse URL from ${input}`, { cause });
    }
  }

  function newRequestState(input) {
    const url = toUrl(input);
    if (url.username || url.password) throw new TypeError(`A request's URL cannot include credentials: ${input}`);
    return {
      url: url.href, method: "GET", headers: undefined, body: null, cache: "default", credentials: "same-origin",
      mode: "cors", redirect: "follow", referrerPolicy: "", referrer: "about:client", integrity: "", keepalive: false,
      // The signal that it follows, if any, and its own, which is made when a script asks for it.
      followedSignal: null, signal: null,
    };
  }

  function attachBody(state, content) {
    const [body, type] = extractBody(content);
    if (type !== null && !state.headers.has("content-type")) state.headers.set("content-type", type);
    state.body = body;
  }

  // https://fetch.spec.whatwg.org/#dom-request
  function requestState(input, init) {
    const state = isRequest(input) ? { ...requestStateOf(input), signal: null } : newRequestState(`${input}`);
    init = toDictionary(init, "The options");
    const { body, duplex, headers, integrity, keepalive, method, referrer, signal } = init;
    for (const name in CHOICES) {
      const choice = init[name];
      if (choice !== undefined) state[name] = toChoice(choice, CHOICES[name], name);
    }
    if (duplex !== undefined) toChoice(duplex, ["half"], "duplex");
    if (method !== undefined) state.method = toMethod(method);
    if (referrer !== undefined) state.referrer = `${referrer}` === "" ? "" : toUrl(`${referrer}`).href;
    if (integrity !== undefined) state.integrity = `${integrity}`;
    if (keepalive !== undefined) state.keepalive = !!keepalive;
    if (signal !== undefined) state.followedSignal = signal === null ? null : load("web/abort").toSignal(signal);
    state.headers = new Headers(headers === undefined ? state.headers : headers);
    const hasNewBody = body !== undefined && body !== null;
    if ((hasNewBody || state.body !== null) && (state.method === "GET" || state.method === "HEAD")) {
      throw new TypeError(`A ${state.method} request cannot have a body`);
    }
    if (hasNewBody) attachBody(state, body);
    else state.body = state.body?.move() ?? null;
    if (hasNewBody && state.body.bytes === null && duplex === undefined) {
      throw new TypeError('A request whose body is a stream needs the option `duplex: "half"`');
    }
    return state;
  }

  function cloneState(state) {
    return { ...state, body: state.body?.clone() ?? null, headers: copyHeaders(state.headers) };
  }

  class Request {
    #state;

    constructor(input, init = undefined) {
      requireArguments(arguments.length, 1, "Request");
      this.#state = input === INTERNAL ? init : requestState(input, init);
    }

    static {
      isRequest = (value) => isObject(value) && #state in value;
      requestStateOf = (request) => request.#state;
    }

    get method() { return this.#state.method; }
    get url() { return this.#state.url; }
    get headers() { return this.#state.headers; }
    get destination() { return ""; }
    get referrer() { return this.#state.referrer; }
    get referrerPolicy() { return this.#state.referrerPolicy; }
    get mode() { return this.#state.mode; }
    get credentials() { return this.#state.credentials; }
    get cache() { return this.#state.cache; }
    get redirect() { return this.#state.redirect; }
    get integrity() { return this.#state.integrity; }
    get keepalive() { return this.#state.keepalive; }
    get isReloadNavigation() { return false; }
    get isHistoryNavigation() { return false; }

    get signal() {
      const { followedSignal } = this.#state;
      return (this.#state.signal ??= load("web/abort").dependentSignal(followedSignal ? [followedSignal] : []));
    }

    get duplex() { return "half"; }
    clone() { return new Request(INTERNAL, { ...cloneState(this.#state), signal: null }); }
  }

  function newResponseState(status, statusText, headers) {
    return { status, statusText, headers, body: null, type: "default", url: "", redirected: false };
  }

  // https://fetch.spec.whatwg.org/#initialize-a-response
  function responseState(content, init) {
    const { headers, status = 200, statusText = "" } = toDictionary(init, "The options");
    const state = newResponseState(status & 0xffff, toByteString(statusText, "statusText"), new Headers(headers));
    if (state.status < 200 || state.status > 599) throw new RangeError("A response's status must be from 200 to 599");
    if (/[^\t -~\x80-\xff]/.test(state.statusText)) throw new TypeError("Invalid statusText");
    if (content === null) return state;
    if (BODILESS_STATUSES.includes(state.status)) throw new TypeError(`A ${state.status} response cannot have a body`);
    attachBody(state, content);
    return state;
  }

  class Response {
    #state;

    constructor(body = null, init = undefined) { this.#state = body === INTERNAL ? init : responseState(body, init); }

    static {
      isResponse = (value) => isObject(value) && #state in value;
      responseStateOf = (response) => response.#state;
    }

    static error() { return newResponse({ type: "error" }); }

    static redirect(url, status = 302) {
      requireArguments(arguments.length, 1, "Response.redirect");
      const location = toUrl(toText(url)).href;
      status &= 0xffff;
      if (!REDIRECT_STATUSES.includes(status)) throw new RangeError(`${status} is not the status of a redirect`);
      return newResponse({ status, headers: new Headers({ location }) });
    }

    static json(data, init = undefined) {
      const text = JSON.stringify(data);
      if (text === undefined) throw new TypeError("The value has no JSON form");
      const { headers, status, statusText } = toDictionary(init, "The options"), typed = new Headers(headers);
      if (!typed.has("content-type")) typed.set("content-type", "application/json");
      return new Response(text, { headers: typed, status, statusText });
    }

    get type() { return this.#state.type; }
    get url() { return this.#state.url; }
    get redirected() { return this.#state.redirected; }
    get status() { return this.#state.status; }
    get ok() { return this.#state.status >= 200 && this.#state.status <= 299; }
    get statusText() { return this.#state.statusText; }
    get headers() { return this.#state.headers; }
    clone() { return new Response(INTERNAL, cloneState(this.#state)); }
  }

  // One whose headers are immutable.
  function newResponse(fields) {
    const state = newResponseState(0, "", freezeHeaders(fields.headers ?? new Headers()));
    return new Response(INTERNAL, Object.assign(state, fields));
  }

  // https://webassembly.github.io/spec/web-api/#compile-a-potential-webassembly-response
  load("natives").setWasmResponseReader((response) => {
    if (!isResponse(response)) throw wrongType("The source", "a Response or a promise of one");
    const { status, headers, body } = responseStateOf(response), type = headers.get("content-type");
    if (type?.toLowerCase() !== "application/wasm") {
      throw new TypeError(`WebAssembly must be served as application/wasm, not as ${type}`);
    }
    if (status < 200 || status > 299) throw new TypeError(`The response with the WebAssembly has the status ${status}`);
    return readBytes(body);
  });

  defineBodyMembers(Request.prototype, requestStateOf);
  defineBodyMembers(Response.prototype, responseStateOf);
  defineInterface(Request, ["method", "url", "headers", "redirect", "signal"]);
  defineInterface(Response, ["status", "statusText", "headers", "bodyUsed", "ok", "redirected", "type", "url"]);
  return { BODILESS_STATUSES, REDIRECT_STATUSES, Request, Response, newResponse, requestState, responseStateOf };
};
