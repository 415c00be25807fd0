// https://nodejs.org/api/url.html#legacy-url-api, a lenient reading of URLs that follows no standard.
"use strict";
(host, load) => {
  const errors = () => load("node/errors");
  const FIELDS = "protocol slashes auth host port hostname hash search query pathname path href".split(" ");
  const BLANK = /[\0- \u00a0\ufeff]/;
  const ONLY_PATH = /^(\/\/?(?!\/)[^?\s]*)(\?\S*)?$/;
  const UNSAFE = /[\t\n\r "'<>\\^`{|}]/g;
  const NOT_IN_HOST = /[ "%';<>\\^`{|}]/;
  const hasSlashes = (protocol) => /^(?:https?|ftp|gopher|file|wss?):$/.test(protocol);
  const percent = (character) => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  const isBracketed = (name) => name.startsWith("[") && name.endsWith("]");

  function Url() {
    for (const field of FIELDS) this[field] = null;
  }

  function trimmed(text) {
    let [start, end] = [0, text.length];
    while (start < end && BLANK.test(text[start])) start++;
    while (start < end && BLANK.test(text[end - 1])) end--;
    return text.slice(start, end);
  }

  function checkedHostname(name, input) {
    if (name.length > 255 || name === "") return "";
    name = name.toLowerCase();
    if (!isBracketed(name) && /[^\0-\x7f]/.test(name)) name = load("node/url").domainToASCII(name);
    const forbidden = isBracketed(name) ? /[\0\t\n\r #%/<>?@\\^|]/ : /^$|[\0\t\n\r #%/:<>?@[\\\]^|]/;
    if (forbidden.test(name)) throw errors().coded(TypeError, "ERR_INVALID_URL", "Invalid URL", { input });
    return name;
  }

  // Gives what follows it.
  function readAuthority(url, text, input) {
    const end = text.search(/[/?#]|$/);
    const authority = text.slice(0, end).replace(/[\t\n\r]/g, "");
    const at = authority.lastIndexOf("@");
    if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
    const hostText = authority.slice(at + 1);
    url.host = hostText.split(NOT_IN_HOST, 1)[0];
    const rest = hostText.slice(url.host.length) + text.slice(end);
    url.parseHost();
    url.hostname ??= "";
    if (!isBracketed(url.hostname) && url.hostname.includes(":")) {
      throw errors().ERR_INVALID_ARG_VALUE("url", input, "Invalid port in url");
    }
    url.hostname = checkedHostname(url.hostname, input);
    url.host = url.hostname + (url.port ? `:${url.port}` : "");
    if (!isBracketed(url.hostname)) return rest;
    url.hostname = url.hostname.slice(1, -1);
    return rest.startsWith("/") ? rest : `/${rest}`;
  }

  function readPath(url, text, parsesQuery) {
    const [, pathname, search, hash] = /^([^?#]*)(\?[^#]*)?(#[^]*)?$/.exec(text);
    url.hash = hash ?? null;
    url.search = search ?? null;
    url.query = parsesQuery ? load("node/querystring").parse(search?.slice(1) ?? "") : (search?.slice(1) ?? null);
    url.pathname = pathname || (hasSlashes(url.protocol) && url.hostname ? "/" : null);
    updatePath(url);
  }

  function updatePath(url) {
    url.path = url.pathname || url.search ? `${url.pathname ?? ""}${url.search ?? ""}` : null;
  }

  Url.prototype.parse = function (input, parsesQuery, slashesMeanHost) {
    if (typeof input !== "string") errors().check.string(input, "url");
    let rest = trimmed(input).replace(/^[^?#]*/, (head) => head.replaceAll("\\", "/"));
    if (!slashesMeanHost && !/#|^[^?]*@/.test(rest) && ONLY_PATH.test(rest)) {
      readPath(this, rest, parsesQuery);
      this.href = rest;
      return this;
    }
    const scheme = /^[a-z0-9.+-]+:/i.exec(rest)?.[0];
    if (scheme) [this.protocol, rest] = [scheme.toLowerCase(), rest.slice(scheme.length)];
    if (this.protocol !== "javascript:") {
      if (rest.startsWith("//") && (slashesMeanHost || scheme || /^\/\/[^@/]+@[^@/]/.test(rest))) {
        [this.slashes, rest] = [true, rest.slice(2)];
      }
      if (this.slashes || (scheme && !hasSlashes(scheme))) rest = readAuthority(this, rest, input);
      rest = rest.replace(UNSAFE, percent);
    }
    readPath(this, rest, parsesQuery);
    this.href = this.format();
    return this;
  };

  Url.prototype.parseHost = function () {
    const port = /:(\d*)$/.exec(this.host);
    if (port?.[1]) this.port = port[1];
    const name = port ? this.host.slice(0, port.index) : this.host;
    if (name) this.hostname = name;
  };

  Url.prototype.format = function () {
    const { hostname, port, query } = this;
    const led = (mark, text) => (text && text[0] !== mark ? mark + text : text || "");
    const auth = this.auth ? `${encodeURIComponent(this.auth).replaceAll("%3A", ":")}@` : "";
    const protocol = this.protocol && !this.protocol.endsWith(":") ? `${this.protocol}:` : this.protocol || "";
    let host = this.host ? auth + this.host : "";
    if (!host && hostname) {
      host = auth + (hostname.includes(":") && !isBracketed(hostname) ? `[${hostname}]` : hostname) + (port ? `:${port}` : "");
    }
    let pathname = (this.pathname || "").replace(/[#?]/g, percent);
    if (this.slashes || (hasSlashes(protocol) && host)) [host, pathname] = [`//${host}`, led("/", pathname)];
    else if (protocol === "file:") host = "//";
    const queryText = !this.search && typeof query === "object" && query !== null && load("node/querystring").stringify(query);
    const search = this.search || (queryText ? `?${queryText}` : "");
    return protocol + host + pathname + led("?", search.replaceAll("#", "%23")) + led("#", this.hash);
  };

  // A URL of another scheme stands by itself, but one with slashes takes its first part for a missing host.
  function withOtherScheme(result, relative) {
    Object.assign(result, relative);
    if (!hasSlashes(relative.protocol)) return;
    if (!relative.host && relative.protocol !== "file:") {
      const [, name, path] = /^\/*([^/]*)([^]*)$/.exec(relative.pathname ?? "");
      Object.assign(result, { host: name, hostname: name, pathname: path || "/" });
    }
    result.hostname ||= result.host;
    result.host ||= "";
    updatePath(result);
  }

  function takeHost(result, text) {
    const [auth, name] = text.indexOf("@") > 0 ? text.split("@") : [result.auth, text];
    Object.assign(result, { auth, host: name, hostname: name });
  }

  // https://www.rfc-editor.org/rfc/rfc3986#section-5.2.4, but ".." may stay at the start of a relative path.
  function withoutDots(parts, mayAscend) {
    const kept = [];
    for (const part of parts) {
      if (part === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
      else if (part !== "." && (part !== ".." || mayAscend)) kept.push(part);
    }
    return kept;
  }

  function merge(result, relative) {
    const isRooted = (path) => Boolean(path?.startsWith("/"));
    const partsOf = (url) => (url.pathname ? url.pathname.split("/") : []);
    const replacesPath = Boolean(relative.host) || isRooted(relative.pathname);
    const mayAscend = !(replacesPath || isRooted(result.pathname) || (result.host && relative.pathname));
    let [parts, added, mustBeRooted] = [partsOf(result), partsOf(relative), !mayAscend];
    // In a scheme without slashes, the host is only the first part of the path, and ".." can remove it.
    const isOpaque = Boolean(result.protocol) && !hasSlashes(result.protocol);
    if (isOpaque) {
      const prepend = (list, name) => name && list.splice(0, list[0] === "" ? 1 : 0, name);
      prepend(parts, result.host);
      Object.assign(result, { host: "", hostname: "", port: null });
      if (relative.protocol) {
        if (relative.host) result.auth = null;
        prepend(added, relative.host);
        Object.assign(relative, { host: null, hostname: null, port: null });
      }
      mustBeRooted &&= added[0] === "" || parts[0] === "";
    }
    if (replacesPath && typeof relative.host === "string") {
      if (relative.host !== result.host || relative.hostname !== result.hostname) result.auth = null;
      Object.assign(result, { host: relative.host, hostname: relative.hostname, port: relative.port });
    }
    if (replacesPath || added.length > 0 || relative.search !== null) {
      Object.assign(result, { search: relative.search, query: relative.query });
    }
    if (!replacesPath && added.length === 0 && relative.search !== null) {
      if (isOpaque) takeHost(result, parts[0] ?? "");
      return updatePath(result);
    }
    if (replacesPath || added.length > 0) parts = replacesPath ? added : [...parts.slice(0, -1), ...added];
    if (parts.length === 0) {
      result.pathname = null;
      result.path = result.search ? `/${result.search}` : null;
      return;
    }
    const last = parts.at(-1);
    const namesFolder = last === "" || ((last === "." || last === "..") && (result.host || relative.host || parts.length > 1));
    parts = withoutDots(parts, mayAscend);
    if (mustBeRooted && parts[0] !== "") parts.unshift("");
    if (namesFolder && !parts.join("/").endsWith("/")) parts.push("");
    if (isOpaque) takeHost(result, parts[0] === "" ? "" : (parts.shift() ?? ""));
    if ((mustBeRooted || (result.host && parts.length > 0)) && parts[0] !== "") parts.unshift("");
    result.pathname = parts.length > 0 ? parts.join("/") : null;
    updatePath(result);
    result.auth = relative.auth || result.auth;
    result.slashes ||= relative.slashes;
  }

  Url.prototype.resolveObject = function (target) {
    const relative = typeof target === "string" ? new Url().parse(target, false, true) : Object.assign(new Url(), target);
    const result = Object.assign(new Url(), this, { hash: relative.hash });
    if (relative.slashes && !relative.protocol) {
      Object.assign(result, relative, { protocol: this.protocol });
      if (hasSlashes(result.protocol) && result.hostname && !result.pathname) result.path = result.pathname = "/";
    } else if (relative.protocol && relative.protocol !== this.protocol) {
      withOtherScheme(result, relative);
      if (hasSlashes(relative.protocol)) result.slashes ||= this.slashes;
    } else if (relative.href !== "") {
      merge(result, relative);
    }
    result.href = result.format();
    return result;
  };

  Url.prototype.resolve = function (relative) {
    return this.resolveObject(parse(relative, false, true)).format();
  };

  const parse = (text, ...details) => (text instanceof Url ? text : new Url().parse(text, ...details));

  function format(source) {
    if (typeof source === "string") return parse(source).format();
    if (typeof source === "object" && source !== null) return Url.prototype.format.call(source);
    throw errors().ERR_INVALID_ARG_TYPE("urlObject", ["Object", "string"], source);
  }

  return { Url, format, parse };
};
