// https://nodejs.org/api/http.html#class-httpclientrequest, on the exchanges that `fetch` uses too.
//
// The host makes and keeps the connections. So a request's socket carries no bytes: it looks like one that was kept
// alive, and has the timeout, the flow control and the `destroy` that packages reach for.
"use strict";
(host, load) => {
  const { Duplex, Writable } = load("node/stream");
  const { inherit } = load("node/stream_lifecycle");
  const { OutgoingMessage, addHeaders, sealHeaders, validateHeaderName } = load("node/http_outgoing");
  const { newResponse } = load("node/http_incoming");
  const { Exchange, declaredLength } = load("web/transport");
  const { Buffer } = load("node/buffer");
  const { URL } = load("web/url");
  const { nextTick, setTimeout, clearTimeout } = load("web/timers");
  const { whenSettled } = load("natives");
  const errors = () => load("node/errors");
  const TRANSFER = Symbol("transfer");
  const LONGEST_DELAY = 2 ** 31 - 1;

  const reset = (message) => Object.assign(new Error(message), { code: "ECONNRESET" });
  const refusal = (what) => errors().coded(Error, "ERR_ACCESS_DENIED", `${what} is not allowed: scripts reach no socket`);
  // What a listener throws is then an uncaught exception, and no rejection.
  const after = (promise, onValue, onError) =>
    whenSettled(promise, (value) => nextTick(onValue, value), (error) => nextTick(onError, error));

  class Socket extends Duplex {
    #transfer;
    #timer = null;
    connecting = false;
    pending = false;
    readyState = "open";
    bytesRead = 0;
    bytesWritten = 0;

    constructor(transfer, isSecure, port) {
      super();
      this.#transfer = transfer;
      this.remotePort = port;
      if (isSecure) this.encrypted = this.authorized = true;
    }

    setTimeout(milliseconds, callback) {
      this.timeout = errors().check.number(milliseconds, "msecs", 0);
      clearTimeout(this.#timer);
      this.#timer = null;
      if (callback) this[milliseconds ? "once" : "removeListener"]("timeout", callback);
      if (milliseconds && !this.#transfer.isOver) {
        this.#timer = setTimeout(() => this.emit("timeout"), Math.min(milliseconds, LONGEST_DELAY)).unref();
      }
      return this;
    }

    noteTraffic(read, written) {
      this.bytesRead += read;
      this.bytesWritten += written;
      this.#timer?.refresh();
    }

    resume() {
      this.#transfer.pull();
      return this;
    }

    destroy(error) {
      this.#transfer.request.destroy(error);
      return this;
    }

    _read() {}
    _write(chunk, encoding, callback) { this.destroy(refusal("Writing to a request's socket")); }
    end() { return this.destroy(); }
    setKeepAlive() { return this; }
    setNoDelay() { return this; }
    ref() { return this; }
    unref() { return this; }
    address() { return {}; }
    getPeerCertificate() { return {}; }
  }

  // What happens between a request's first write and its "close".
  class Transfer {
    exchange = null;
    isOver = false;
    #isReading = false;
    // What `end` was given, if nothing was written before it.
    whole = undefined;

    constructor(request, authority, port, { socketPath, joinDuplicateHeaders }) {
      Object.assign(this, { request, authority, socketPath, joinDuplicateHeaders });
      this.socket = new Socket(this, request.protocol === "https:", port);
      this.socket.on("timeout", () => {
        request.emit("timeout");
        request.res?.emit("timeout");
      });
    }

    #url() {
      const { path, protocol } = this.request;
      if (this.socketPath) throw refusal("socketPath");
      if (this.request.hasHeader("upgrade")) throw refusal("Upgrading a connection");
      if (/^https?:\/\//i.test(path)) throw refusal("A request through a proxy");
      const base = new URL(`${protocol}//${this.authority}`);
      if (base.href !== `${base.origin}/`) throw errors().coded(TypeError, "ERR_INVALID_URL", `Invalid host: ${this.authority}`);
      return `${base.origin}${path[0] === "/" ? "" : "/"}${path.replaceAll("#", "%23")}`;
    }

    // False if the request has failed.
    start() {
      const { request, whole } = this;
      if (request._header || request.destroyed) return !request.destroyed;
      const pairs = sealHeaders(request, `${request.method} ${request.path} HTTP/1.1`);
      const declared = declaredLength(request.getHeader("content-length"));
      // Without a length, these have no body to wait for.
      const isBodiless = (request.method === "GET" || request.method === "HEAD") && whole === undefined && !request.writableLength;
      try {
        const content = declared ?? whole ?? (isBodiless && !request.hasHeader("transfer-encoding") ? 0 : null);
        this.exchange = new Exchange(this.#url(), request.method, pairs, content, false);
        this.hasBodyToWrite = content !== 0;
      } catch (error) {
        request.destroy(error);
        return false;
      }
      after(this.exchange.head, (head) => this.#respond(head), (error) => request.destroy(error));
      return true;
    }

    write(chunk, callback) {
      if (!this.start() || this.isOver) return callback();
      if (!this.hasBodyToWrite && chunk?.length) {
        const message = "The body is longer than its Content-Length";
        return callback(errors().coded(Error, "ERR_HTTP_CONTENT_LENGTH_MISMATCH", message));
      }
      if (!this.hasBodyToWrite) return callback();
      const done = () => {
        this.socket.noteTraffic(0, chunk?.length ?? 0);
        callback();
      };
      // A failure arrives with the head or the body, and tells more there.
      after(chunk === null ? this.exchange.end() : this.exchange.write(chunk), done, done);
    }

    #respond(head) {
      const { request } = this;
      if (request.destroyed) return;
      const response = (request.res = newResponse(this.socket, head, this.joinDuplicateHeaders));
      response.req = request;
      // The answer may overtake the news that the body has been sent.
      const close = () => nextTick(() => request.destroy());
      response.once("end", () => (request.writableEnded && !request.writableFinished ? request.once("finish", close) : close()));
      this.socket.noteTraffic(0, 0);
      if (!request.emit("response", response)) response.resume();
      this.pull();
    }

    pull() {
      const response = this.request.res;
      if (this.#isReading || this.isOver || !response) return;
      this.#isReading = true;
      after(this.exchange.read(), (chunk) => {
        this.#isReading = false;
        if (this.isOver) return;
        if (chunk === null) {
          response.complete = true;
          this.#finish();
          return void response.push(null);
        }
        this.socket.noteTraffic(chunk.length, 0);
        if (response.push(Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length))) this.pull();
      }, () => this.request.destroy());
    }

    #finish() {
      this.isOver = true;
      this.socket.setTimeout(0);
      this.exchange?.cancel();
    }

    // Gives the error for the request to emit, if any.
    close(error) {
      const { request, socket } = this, response = request.res;
      if (this.isOver) return error;
      this.#finish();
      nextTick(() => {
        response?.destroy(reset("aborted"));
        Duplex.prototype.destroy.call(socket);
      });
      return error ?? (response || (request.aborted && !request.socket) ? null : reset("socket hang up"));
    }
  }

  function optionsOfUrl(input) {
    const { protocol, hostname, port, pathname, search, username, password } = new URL(input);
    const options = { protocol, hostname, path: pathname + search };
    if (port) options.port = +port;
    if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
    return options;
  }

  // The options and the callback, from any of the forms that `request` takes.
  function readArguments(input, options, callback) {
    const isUrl = typeof input === "string" || (input?.href && input.protocol && !("auth" in input || "path" in input));
    if (typeof options === "function") [options, callback] = [undefined, options];
    if (typeof input === "function") return [{}, input];
    return [isUrl ? { ...(typeof input === "object" && input), ...optionsOfUrl(input.href ?? input), ...options } : { ...input, ...options }, callback];
  }

  function agentFor(options) {
    const usual = options._defaultAgent ?? load("node/http").globalAgent, { agent } = options;
    if (agent === false) return new usual.constructor();
    if (agent === undefined || agent === null) return usual;
    if (typeof agent.addRequest === "function") return agent;
    throw errors().ERR_INVALID_ARG_TYPE("options.agent", ["Agent-like Object", "undefined", "false"], agent);
  }

  function hostOf(options) {
    for (const name of ["hostname", "host"]) {
      if (typeof (options[name] ?? "") === "string") continue;
      throw errors().ERR_INVALID_ARG_TYPE(`options.${name}`, ["string", "undefined", "null"], options[name]);
    }
    return options.hostname || options.host || "localhost";
  }

  function abortOn(signal, request) {
    const abort = () => request.destroy(errors().abortedBy(signal));
    if (signal.aborted) abort();
    else request.once("close", load("node/events").addAbortListener(signal, abort)[Symbol.dispose]);
  }

  function ClientRequest(...values) {
    const [options, callback] = readArguments(...values);
    OutgoingMessage.call(this, options);
    this.agent = agentFor(options);
    const expected = options._defaultAgent?.protocol ?? this.agent.protocol ?? "http:";
    this.protocol = options.protocol || expected;
    if (this.protocol !== expected) {
      throw errors().coded(TypeError, "ERR_INVALID_PROTOCOL", `Protocol "${this.protocol}" not supported. Expected "${expected}"`);
    }
    this.path = `${options.path || "/"}`;
    if (/[^!-\xff]/.test(this.path)) {
      throw errors().coded(TypeError, "ERR_UNESCAPED_CHARACTERS", "Request path contains unescaped characters");
    }
    validateHeaderName(errors().check.string(options.method ?? "", "options.method") || "GET", "Method");
    this.method = (options.method || "GET").toUpperCase();
    this.host = hostOf(options);
    const usualPort = options.defaultPort || (expected === "https:" ? 443 : 80), port = options.port || usualPort;
    const name = /^[^[].*:.*:|^::/.test(this.host) ? `[${this.host}]` : this.host;
    const timeout = errors().check.number(options.timeout ?? this.agent.options?.timeout ?? 0, "timeout", 0);
    Object.assign(this, { res: null, aborted: false, reusedSocket: false, maxHeadersCount: null, timeout: options.timeout });

    addHeaders(this, options.headers);
    if (options.setHost !== false && !this.hasHeader("host")) this.setHeader("Host", +port === usualPort ? name : `${name}:${port}`);
    if (options.auth && !this.hasHeader("authorization")) {
      this.setHeader("Authorization", `Basic ${Buffer.from(options.auth).toString("base64")}`);
    }
    const { socket } = (this[TRANSFER] = new Transfer(this, `${name}:${port}`, +port, options));
    if (callback) this.once("response", callback);
    if (options.signal) abortOn(errors().check.signal(options.signal, "options.signal"), this);
    nextTick(() => {
      if (this.destroyed) return;
      this.socket = socket.setTimeout(timeout);
      this.emit("socket", socket);
      // The host does not ask the server first, so a body that waits for leave gets it at once.
      if (/100-continue/i.test(this.getHeader("expect"))) this.emit("continue");
    });
  }
  inherit(ClientRequest, OutgoingMessage);

  Object.assign(ClientRequest.prototype, {
    _write(chunk, encoding, callback) { this[TRANSFER].write(chunk, callback); },
    _writev(writes, callback) { this[TRANSFER].write(Buffer.concat(writes.map(({ chunk }) => chunk)), callback); },
    _final(callback) { this[TRANSFER].write(null, callback); },
    _destroy(error, callback) { callback(this[TRANSFER].close(error)); },

    end(chunk, encoding, callback) {
      if (!this._header && !this.writableLength) {
        const hasChunk = typeof chunk === "string" || ArrayBuffer.isView(chunk);
        this[TRANSFER].whole = hasChunk ? Buffer.byteLength(chunk, typeof encoding === "string" ? encoding : undefined) : 0;
      }
      return Writable.prototype.end.call(this, chunk === "" ? null : chunk, encoding, callback);
    },

    flushHeaders() { this[TRANSFER].start(); },

    abort() {
      if (!this.aborted) nextTick(() => this.emit("abort"));
      this.aborted = true;
      this.destroy();
    },

    clearTimeout(callback) { this.setTimeout(0, callback); },
    setNoDelay() {},
    setSocketKeepAlive() {},
  });

  return { ClientRequest, readArguments };
};
