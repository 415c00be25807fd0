// https://nodejs.org/api/inspector.html#promises-api
"use strict";
(host, load) => ({ ...load("node/inspector") });
