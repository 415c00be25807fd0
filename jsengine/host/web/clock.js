// Milliseconds since `timeOrigin()`. A reader is the name by which a script asked, such as "performance.now".
"use strict";
(host) => host;
