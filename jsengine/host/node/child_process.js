// https://nodejs.org/api/child_process.html: no process starts.
"use strict";
(host, load) =>
  load("node/denied").refusals("child_process", "ChildProcess exec execFile execFileSync execSync fork spawn spawnSync");
