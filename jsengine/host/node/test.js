// https://nodejs.org/api/test.html, whose runner would start processes.
"use strict";
(host, load) => {
  const members = load("node/denied").refusals("test", "test it describe suite before after beforeEach afterEach run");
  return Object.assign(members.test, members);
};
