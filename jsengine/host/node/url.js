// https://nodejs.org/api/url.html. The legacy API is in url_legacy.js.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");
  const legacy = () => load("node/url_legacy");
  const files = () => load("node/file_url");
  const isWindows = (options) => options?.windows ?? load("node/platform").platform === "win32";

  function domainToASCII(...values) {
    if (values.length === 0) throw errors().ERR_MISSING_ARGS("domain");
    // A setter ignores what is not valid, so the placeholder must be one that no caller means.
    const probe = new url.URL("ws://no-host.invalid");
    probe.hostname = `${values[0]}`;
    return probe.hostname === "no-host.invalid" ? "" : probe.hostname;
  }

  function domainToUnicode(...values) {
    const domain = domainToASCII(...values);
    return domain.includes("xn--") ? load("node/punycode").toUnicode(domain) : domain;
  }

  function pathToFileURL(path, options) {
    const windows = isWindows(options);
    if (errors().check.string(path, "path").startsWith("\\\\") && windows) {
      const hostEnd = path.indexOf("\\", path.startsWith("\\\\?\\UNC\\") ? 8 : 2);
      if (hostEnd > 2) return new url.URL(files().hrefOfPath(path, true));
      throw errors().ERR_INVALID_ARG_VALUE("path", path, hostEnd < 0 ? "Missing UNC resource path" : "Empty UNC servername");
    }
    const { resolve, sep } = load(windows ? "node/path_win32" : "node/path_posix");
    const resolved = resolve(path);
    const namesFolder = (path.endsWith("/") || path.endsWith(sep)) && !resolved.endsWith(sep);
    return new url.URL(files().hrefOfPath(namesFolder ? resolved + sep : resolved, windows));
  }

  function pathOf(input, options, decode) {
    if (typeof input !== "string" && !files().isUrl(input)) {
      throw errors().ERR_INVALID_ARG_TYPE("path", ["string", "URL"], input);
    }
    return files().pathOfUrl(input, isWindows(options), decode);
  }

  const decodeBytes = (text) => load("node/buffer").Buffer.from(unescape(text), "latin1");

  function urlToHttpOptions(source) {
    const { protocol, hostname, hash, search, pathname, href, port, username, password } = errors().check.object(source, "url");
    const options = { __proto__: null, ...source, protocol, hostname: hostname?.replace(/^\[(.*)\]$/, "$1"), hash, search };
    Object.assign(options, { pathname, path: `${pathname || ""}${search || ""}`, href });
    if (port !== "") options.port = Number(port);
    if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
    return options;
  }

  function format(source, options) {
    if (typeof source !== "object" || source === null || !(source instanceof url.URL)) return legacy().format(source);
    const { auth = true, fragment = true, search = true, unicode = false } = options ? errors().check.object(options, "options") : {};
    const copy = new url.URL(source.href);
    if (!auth && auth !== null) copy.username = copy.password = "";
    if (!fragment && fragment !== null) copy.hash = "";
    if (!search && search !== null) copy.search = "";
    if (!unicode || !copy.hostname.includes("xn--")) return copy.href;
    const start = copy.href.indexOf(copy.hostname, copy.username || copy.password ? copy.href.indexOf("@") : copy.protocol.length);
    return copy.href.slice(0, start) + domainToUnicode(copy.hostname) + copy.href.slice(start + copy.hostname.length);
  }

  const url = load("node/lazy").defineLazily({
    parse: (text, parsesQuery, slashesMeanHost) => legacy().parse(text, parsesQuery, slashesMeanHost),
    resolve: (base, relative) => legacy().parse(base, false, true).resolve(relative),
    resolveObject: (base, relative) => (base ? legacy().parse(base, false, true).resolveObject(relative) : relative),
    format,
    domainToASCII,
    domainToUnicode,
    pathToFileURL,
    fileURLToPath: (input, options) => pathOf(input, options),
    fileURLToPathBuffer: (input, options) => pathOf(input, options, decodeBytes),
    urlToHttpOptions,
  }, {
    Url: () => legacy().Url,
    URL: () => load("web/url").URL,
    URLSearchParams: () => load("web/url").URLSearchParams,
    URLPattern: () => globalThis.URLPattern,
  });
  return url;
};
