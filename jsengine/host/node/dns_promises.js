// https://nodejs.org/api/dns.html#dns-promises-api: no name is looked up.
"use strict";
(host, load) => {
  const { refusals } = load("node/denied");
  const KINDS = ["", "4", "6", "Any", "Caa", "Cname", "Mx", "Naptr", "Ns", "Ptr", "Soa", "Srv", "Tlsa", "Txt"];
  const CODES = "NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED " +
    "TIMEOUT FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED CANCELLED";
  const names = `lookup lookupService reverse ${KINDS.map((kind) => `resolve${kind}`).join(" ")}`;
  const queries = { ...refusals("dns", names, { isAsync: true }), ...refusals("dns", "setServers"), getServers: () => [] };
  class Resolver {
    cancel() {}
  }
  Object.assign(Resolver.prototype, queries);
  let order = "verbatim";
  return {
    ...queries,
    ...Object.fromEntries(CODES.split(" ").map((code) => [code, `E${code}`])),
    Resolver,
    getDefaultResultOrder: () => order,
    setDefaultResultOrder: (value) => void (order = value),
    ADDRCONFIG: 32,
    ALL: 16,
    V4MAPPED: 8,
  };
};
