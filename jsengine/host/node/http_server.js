// Nothing listens. But frameworks build on these classes, and can be handed a request and a response that were made by hand.
"use strict";
(host, load) => {
  const EventEmitter = load("node/events");
  const { inherit } = load("node/stream_lifecycle");
  const { OutgoingMessage, addHeaders, requireUnsent, sealHeaders } = load("node/http_outgoing");
  const { STATUS_CODES } = load("node/http");
  const errors = () => load("node/errors");

  function Server(options, listener) {
    if (!(this instanceof Server)) return new Server(options, listener);
    EventEmitter.call(this);
    if (typeof options === "function") listener = options;
    if (listener) this.on("request", listener);
    this.listening = false;
  }
  inherit(Server, EventEmitter);

  Object.assign(Server.prototype, {
    listen() {
      throw errors().coded(Error, "ERR_ACCESS_DENIED", "http.Server.listen is not allowed: scripts reach no socket");
    },

    close(callback) {
      if (callback) load("web/timers").nextTick(callback, errors().coded(Error, "ERR_SERVER_NOT_RUNNING", "Server is not running."));
      return this;
    },

    setTimeout(milliseconds) {
      this.timeout = milliseconds;
      return this;
    },

    address: () => null,
  });

  // It writes its head and its body, unframed, to the stream that `assignSocket` gave it.
  function ServerResponse(request, options) {
    OutgoingMessage.call(this, options);
    this.req = request;
    this._hasBody = request?.method !== "HEAD";
  }
  inherit(ServerResponse, OutgoingMessage);

  Object.assign(ServerResponse.prototype, {
    statusCode: 200,
    _hasBody: true,
    statusMessage: undefined,

    assignSocket(socket) {
      this.socket = socket;
      this.emit("socket", socket);
    },

    detachSocket() { this.socket = null; },

    writeHead(status, reason, headers) {
      requireUnsent(this, "write");
      if (!(status >= 100 && status <= 999)) {
        throw errors().coded(RangeError, "ERR_HTTP_INVALID_STATUS_CODE", `Invalid status code: ${status}`);
      }
      this.statusCode = status | 0;
      if (status < 200 || this.statusCode === 204 || this.statusCode === 304) this._hasBody = false;
      this.statusMessage = typeof reason === "string" ? reason : this.statusMessage || (STATUS_CODES[this.statusCode] ?? "unknown");
      if (/[^\t -~\x80-\xff]/.test(this.statusMessage)) {
        throw errors().coded(TypeError, "ERR_INVALID_CHAR", "Invalid character in statusMessage");
      }
      addHeaders(this, typeof reason === "string" ? headers : headers ?? reason);
      sealHeaders(this, `HTTP/1.1 ${this.statusCode} ${this.statusMessage}`);
      this.socket?.write(this._header, "latin1");
      return this;
    },

    _implicitHeader() { this.writeHead(this.statusCode); },

    flushHeaders() {
      if (!this._header) this._implicitHeader();
    },

    _write(chunk, encoding, callback) {
      this.flushHeaders();
      if (this.socket && this._hasBody) this.socket.write(chunk, callback);
      else callback();
    },

    _final(callback) {
      this.flushHeaders();
      callback();
    },
  });

  return { Server, ServerResponse };
};
