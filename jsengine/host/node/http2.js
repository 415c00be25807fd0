// https://nodejs.org/api/http2.html: nothing connects or listens. `fetch` and `http` reach the origins that are granted.
"use strict";
(host, load) => {
  const HEADERS = ":status :method :authority :scheme :path :protocol accept accept-encoding authorization " +
    "connection content-encoding content-length content-type cookie date expect host location set-cookie te " +
    "transfer-encoding upgrade user-agent";
  const CODES = "NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR SETTINGS_TIMEOUT STREAM_CLOSED " +
    "FRAME_SIZE_ERROR REFUSED_STREAM CANCEL COMPRESSION_ERROR CONNECT_ERROR ENHANCE_YOUR_CALM INADEQUATE_SECURITY";
  const constants = Object.fromEntries([
    ...HEADERS.split(" ").map((name) => [`HTTP2_HEADER_${name.replace(":", "").replace("-", "_").toUpperCase()}`, name]),
    ...CODES.split(" ").map((name, code) => [`NGHTTP2_${name}`, code]),
  ]);
  const names = "connect createServer createSecureServer Http2ServerRequest Http2ServerResponse getDefaultSettings";
  return { ...load("node/denied").refusals("http2", names), constants, sensitiveHeaders: Symbol("sensitiveHeaders") };
};
