// https://nodejs.org/api/path.html, for this system. Each flavour loads on first use.
"use strict";
(host, load) => load(load("node/platform").platform === "win32" ? "node/path_win32" : "node/path_posix");
