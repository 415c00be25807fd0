// Between absolute paths and file URLs. It is apart from `url` since every use of import.meta needs it.
"use strict";
(host, load) => {
  const { platform } = load("node/platform");
  const IS_WINDOWS = platform === "win32";
  const fail = (code, message, input) => {
    throw load("node/errors").coded(TypeError, code, message, input && { input });
  };
  const escape = (path) =>
    path.toWellFormed().replace(/[^\w!$&'()*+,\-./:;=@]+/g, (text) => encodeURIComponent(text).replaceAll("~", "%7E"));

  function hrefOfPath(path, isWindows = IS_WINDOWS) {
    if (!isWindows) return `file://${escape(path)}`;
    path = path.replaceAll("\\", "/").replace(/^\/\/\?\/(UNC\/)?/, (_, isShare) => (isShare ? "//" : ""));
    if (!path.startsWith("//")) return `file:///${escape(path.replace(/^\//, ""))}`;
    const end = path.indexOf("/", 2);
    return new (load("web/url").URL)(`file://${path.slice(2, end)}${escape(path.slice(end))}`).href;
  }

  // `decode` undoes percent-encoding.
  function pathOfUrl(input, isWindows = IS_WINDOWS, decode = decodeURIComponent) {
    const url = typeof input === "string" ? new (load("web/url").URL)(input) : input;
    if (url.protocol !== "file:") fail("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
    if (!isWindows && url.hostname) {
      fail("ERR_INVALID_FILE_URL_HOST", `File URL host must be "localhost" or empty on ${platform}`);
    }
    if (decode === decodeURIComponent && (isWindows ? /%2f|%5c/i : /%2f/i).test(url.pathname)) {
      const characters = isWindows ? "\\ or /" : "/";
      fail("ERR_INVALID_FILE_URL_PATH", `File URL path must not include encoded ${characters} characters`, url);
    }
    if (!isWindows) return decode(url.pathname);
    const path = url.pathname.replaceAll("/", "\\");
    if (url.hostname) return decode(`\\\\${load("node/url").domainToUnicode(url.hostname)}${path}`);
    if (!/^\\[a-z](:|%3a)/i.test(path)) fail("ERR_INVALID_FILE_URL_PATH", "File URL path must be absolute", url);
    return decode(path.slice(1));
  }

  const isUrl = (value) =>
    Boolean(value?.href && value.protocol && value.auth === undefined && value.path === undefined);

  return { hrefOfPath, isUrl, pathOfUrl };
};
