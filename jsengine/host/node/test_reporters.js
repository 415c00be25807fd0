// https://nodejs.org/api/test.html#test-reporters
"use strict";
(host, load) => load("node/denied").refusals("test/reporters", "dot junit lcov spec tap");
