// https://nodejs.org/api/single-executable-applications.html: this is never one.
"use strict";
(host, load) => ({
  ...load("node/denied").refusals("sea", "getAsset getAssetAsBlob getAssetKeys getRawAsset"),
  isSea: () => false,
});
