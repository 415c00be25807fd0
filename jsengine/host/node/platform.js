// The machine as scripts see it. Only the kind of system is real, since paths depend on it.
"use strict";
(host) => ({ platform: host.platform(), arch: "x64", userId: 1000, version: "26.0.0" });
