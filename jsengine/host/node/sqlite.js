// https://nodejs.org/api/sqlite.html, which would open files of its own accord.
"use strict";
(host, load) => load("node/denied").refusals("sqlite", "DatabaseSync StatementSync backup");
