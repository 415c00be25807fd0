// https://nodejs.org/api/webstreams.html
"use strict";
(host, load) => load("web/streams").classes;
