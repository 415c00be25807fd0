// The old name of `util`.
"use strict";
(host, load) => load("node/util");
