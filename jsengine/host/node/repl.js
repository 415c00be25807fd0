// https://nodejs.org/api/repl.html, which would take over the terminal.
"use strict";
(host, load) => load("node/denied").refusals("repl", "start REPLServer Recoverable");
