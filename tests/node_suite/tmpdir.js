// The scratch folder of Node's tests. The runner makes a new one for each.
"use strict";
const path = process.env.NODE_TEST_TMPDIR;
module.exports = { path, refresh() {}, resolve: (...parts) => require("path").resolve(path, ...parts) };
