// https://nodejs.org/api/dns.html: no name is looked up.
"use strict";
(host, load) => {
  const { refusals } = load("node/denied");
  const promises = load("node/dns_promises");
  const queries = refusals("dns", Object.keys(promises).filter((name) => /^(lookup|re)/.test(name)).join(" "));
  class Resolver extends promises.Resolver {}
  Object.assign(Resolver.prototype, queries);
  return { ...promises, ...queries, Resolver, promises };
};
