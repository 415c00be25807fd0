// https://nodejs.org/api/assert.html#strict-assertion-mode
"use strict";
(host, load) => load("node/assert").strict;
