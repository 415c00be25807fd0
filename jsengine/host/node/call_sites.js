// The frames of the running script, as the objects that `Error.prepareStackTrace` is given.
"use strict";
(host, load) => {
  // At most `count` frames, from the caller of `callee` outwards.
  function callSites(callee, count) {
    const { prepareStackTrace, stackTraceLimit } = Error;
    const holder = {};
    try {
      Error.prepareStackTrace = (_, sites) => sites;
      Error.stackTraceLimit = count;
      Error.captureStackTrace(holder, callee);
      return holder.stack;
    } finally {
      Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    }
  }

  return { callSites };
};
