// https://nodejs.org/api/wasi.html, which would hand a module the system's calls.
"use strict";
(host, load) => load("node/denied").refusals("wasi", "WASI");
