// https://nodejs.org/api/cluster.html: this is the primary, and no worker starts.
"use strict";
(host, load) => {
  const state = { isPrimary: true, isMaster: true, isWorker: false, workers: {}, settings: {} };
  const refused = load("node/denied").refusals("cluster", "Worker fork setupPrimary setupMaster disconnect");
  return Object.assign(new (load("node/events"))(), state, refused, { SCHED_NONE: 1, SCHED_RR: 2 });
};
