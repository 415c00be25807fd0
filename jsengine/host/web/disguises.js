// The host's proxies that pass for plain objects when they are shown or cloned, as `process.env` does.
"use strict";
() => new WeakSet();
