// https://nodejs.org/api/dgram.html: no socket opens.
"use strict";
(host, load) => load("node/denied").refusals("dgram", "createSocket Socket");
