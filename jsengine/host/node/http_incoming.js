// https://nodejs.org/api/http.html#class-httpincomingmessage
"use strict";
(host, load) => {
  const { Readable } = load("node/stream");
  const { inherit, defineAccessors } = load("node/stream_lifecycle");
  // Of these, only the first that a message has counts.
  const SINGLE_HEADERS = new Set(
    ("age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since " +
      "last-modified location max-forwards proxy-authorization referer retry-after server user-agent").split(" "),
  );

  function IncomingMessage(socket) {
    Readable.call(this);
    Object.assign(this, {
      socket, httpVersion: null, httpVersionMajor: null, httpVersionMinor: null, complete: false, aborted: false,
      rawHeaders: [], headers: {}, headersDistinct: { __proto__: null }, rawTrailers: [], trailers: {},
      trailersDistinct: { __proto__: null }, upgrade: false, url: "", method: null, statusCode: null, statusMessage: null,
    });
  }
  inherit(IncomingMessage, Readable);

  Object.assign(IncomingMessage.prototype, {
    _read() {
      this.socket?.resume?.();
    },

    _destroy(error, callback) {
      if (!this.complete || !this.readableEnded) {
        this.aborted = true;
        this.emit("aborted");
        this.socket?.destroy?.(error);
      }
      // Programs that are older than this error do not listen for it.
      callback(this.listenerCount("error") > 0 ? error : null);
    },

    setTimeout(milliseconds, callback) {
      if (callback) this.on("timeout", callback);
      this.socket.setTimeout(milliseconds);
      return this;
    },
  });
  defineAccessors(IncomingMessage.prototype, {
    connection: [function () { return this.socket; }, function (socket) { this.socket = socket; }],
  });

  // From the head that an Exchange gives.
  function newResponse(socket, { status, statusText, version, pairs, isDecoded }, joinsDuplicates) {
    const response = new IncomingMessage(socket), [major, minor = 0] = version.split(".").map(Number);
    Object.assign(response, {
      statusCode: status, statusMessage: statusText, httpVersion: `${major}.${minor}`, httpVersionMajor: major,
      httpVersionMinor: minor,
    });
    const isStale = (name) => isDecoded && /^content-(encoding|length)$/i.test(name);
    const isCoded = pairs.some(([name]) => name.toLowerCase() === "content-encoding");
    for (const [name, value] of pairs) {
      if (isCoded && isStale(name)) continue;
      response.rawHeaders.push(name, value);
      (response.headersDistinct[name.toLowerCase()] ??= []).push(value);
    }
    response.headers = Object.fromEntries(Object.entries(response.headersDistinct).map(([key, values]) => {
      if (key === "set-cookie") return [key, [...values]];
      return [key, SINGLE_HEADERS.has(key) && !joinsDuplicates ? values[0] : values.join(key === "cookie" ? "; " : ", ")];
    }));
    return response;
  }

  return { IncomingMessage, newResponse };
};
