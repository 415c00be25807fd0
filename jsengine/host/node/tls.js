// https://nodejs.org/api/tls.html: nothing connects or listens.
"use strict";
(host, load) => {
  const { inertClass, refusals } = load("node/denied");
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
    TLSSocket: () => inertClass("tls", "TLSSocket", load("node/net").Socket, "connect"),
    Server: () => inertClass("tls", "Server", load("node/net").Server, "listen"),
  });
};
