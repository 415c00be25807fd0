// Many packages only ask `typeof fetch`, which must not cost them the loading of all that it needs.
"use strict";
(host, load) => ({
  fetch(input, init = undefined) { return load("web/fetching").fetch(input, init, arguments.length); },
});
