// https://nodejs.org/api/tls.html: nothing connects or listens.
"use strict";
(host, load) => {
  const { inertClass, refusals } = load("node/denied");

  function socketClass() {
    const { Socket } = load("node/net");
    const TLSSocket = inertClass("tls", "TLSSocket", Socket, "connect");
    // Node wraps a stream that is no socket in one, whose class packages reach this way.
    const _handle = { _parentWrap: inertClass("net", "JSStreamSocket", Socket, "connect").prototype };
    Object.assign(TLSSocket.prototype, { _handle, encrypted: true, authorized: false, getPeerCertificate: () => ({}) });
    return TLSSocket;
  }

  const tls = {
    ...refusals("tls", "connect createSecureContext SecureContext checkServerIdentity setDefaultCACertificates"),
    createServer: () => new tls.Server(),
    getCiphers: () => [],
    getCACertificates: () => [],
    rootCertificates: [],
    DEFAULT_CIPHERS: "",
    DEFAULT_ECDH_CURVE: "auto",
    DEFAULT_MIN_VERSION: "TLSv1.2",
    DEFAULT_MAX_VERSION: "TLSv1.3",
  };
  return load("node/lazy").defineLazily(tls, {
    TLSSocket: socketClass,
    Server: () => inertClass("tls", "Server", load("node/net").Server, "listen"),
  });
};
