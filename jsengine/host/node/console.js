// https://nodejs.org/api/console.html: the module is the global console itself.
"use strict";
(host, load) => load("web/console").console;
