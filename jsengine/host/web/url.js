// https://url.spec.whatwg.org/#api
"use strict";
(host, load) => {
  const {
    INSPECT, INTERNAL, defineHidden, defineInterface, definePairIterator, isObject, requireArguments, toPairs, toText,
    typeError,
  } = load("web/webidl");
  const { parseQuery, parseUrl, serializeQuery, setUrlPart } = load("natives");
  const PROTOCOL = 0, USERNAME = 1, PASSWORD = 2, HOST = 3, HOSTNAME = 4, PORT = 5, PATHNAME = 6, SEARCH = 7, HASH = 8;
  // As an offset or a port.
  const OMITTED = -1;
  const PROTOCOLS_WITH_ORIGINS = ["https:", "http:", "wss:", "ws:", "ftp:"];
  // Those of the URL that was last parsed.
  const offsets = new Int32Array(8);
  let isUrl, linkParameters, listOf, markQueryStale;

  function flatten(pairs) {
    const list = [];
    for (let index = 0; index < pairs.length; index++) list.push(pairs[index][0], pairs[index][1]);
    return list;
  }

  class URLSearchParams {
    // Names and values by turns.
    #list;
    #url = null;

    constructor(init = "") {
      if (isObject(init)) {
        const isPlainCopy = #list in init && init[Symbol.iterator] === entries;
        this.#list = isPlainCopy ? init.#list.slice() : flatten(toPairs(init, toText, "Query"));
      } else {
        const query = `${init ?? ""}`;
        this.#list = query === "" ? [] : parseQuery(query[0] === "?" ? query.slice(1) : query);
      }
    }

    static {
      listOf = (parameters) => parameters.#list;
      linkParameters = (parameters, query, url) => {
        parameters.#list = parseQuery(query);
        parameters.#url = url;
      };
    }

    #find(name, value, start) {
      const list = this.#list;
      for (let index = start; index < list.length; index += 2) {
        if (list[index] === name && (value === undefined || list[index + 1] === value)) return index;
      }
      return -1;
    }

    #remove(name, value, start) {
      const list = this.#list;
      let kept = start;
      for (let index = start; index < list.length; index += 2) {
        if (list[index] === name && (value === undefined || list[index + 1] === value)) continue;
        list[kept++] = list[index];
        list[kept++] = list[index + 1];
      }
      list.length = kept;
    }

    #update() {
      if (this.#url !== null) markQueryStale(this.#url);
    }

    get size() { return this.#list.length / 2; }

    append(name, value) {
      const list = this.#list;
      requireArguments(arguments.length, 2, "append");
      list.push(toText(name), toText(value));
      this.#update();
    }

    delete(name, value = undefined) {
      requireArguments(arguments.length, 1, "delete");
      this.#remove(toText(name), value === undefined ? value : toText(value), 0);
      this.#update();
    }

    get(name) {
      requireArguments(arguments.length, 1, "get");
      const index = this.#find(toText(name), undefined, 0);
      return index < 0 ? null : this.#list[index + 1];
    }

    getAll(name) {
      requireArguments(arguments.length, 1, "getAll");
      name = toText(name);
      const values = [];
      for (let index = -2; (index = this.#find(name, undefined, index + 2)) >= 0; ) values.push(this.#list[index + 1]);
      return values;
    }

    has(name, value = undefined) {
      requireArguments(arguments.length, 1, "has");
      return this.#find(toText(name), value === undefined ? value : toText(value), 0) >= 0;
    }

    set(name, value) {
      requireArguments(arguments.length, 2, "set");
      name = toText(name);
      value = toText(value);
      const index = this.#find(name, undefined, 0);
      if (index < 0) {
        this.#list.push(name, value);
      } else {
        this.#list[index + 1] = value;
        this.#remove(name, undefined, index + 2);
      }
      this.#update();
    }

    sort() {
      const list = this.#list, starts = [], sorted = [];
      for (let index = 0; index < list.length; index += 2) starts.push(index);
      starts.sort((left, right) => (list[left] < list[right] ? -1 : list[left] === list[right] ? 0 : 1));
      for (let index = 0; index < starts.length; index++) sorted.push(list[starts[index]], list[starts[index] + 1]);
      this.#list = sorted;
      this.#update();
    }

    toString() { return serializeQuery(this.#list); }
  }

  function parse(text, base) {
    const href = parseUrl(text, base, offsets);
    if (href !== undefined) return href;
    host.linkParser();
    return parseUrl(text, base, offsets);
  }

  function parseOrThrow(input, base) {
    const href = parse(input, base);
    if (href !== null) return href;
    throw Object.assign(typeError("ERR_INVALID_URL", "Invalid URL"), base === undefined ? { input } : { input, base });
  }

  class URL {
    #href;
    #protocolEnd;
    #usernameEnd;
    // At the "@", if there is one.
    #hostStart;
    #hostEnd;
    #port;
    #pathnameStart;
    // The next two are the length, or the start of the next part, where the URL has no such part.
    #searchStart;
    #hashStart;
    #parameters = null;
    // Writing the query back at each change would make a run of appends quadratic.
    #isQueryStale = false;

    constructor(url, base = undefined) {
      requireArguments(arguments.length, 1, "URL");
      // URL.parse has already parsed it.
      if (base === INTERNAL) this.#adopt(url);
      else this.#adopt(parseOrThrow(`${url}`, base === undefined ? base : `${base}`));
    }

    static {
      isUrl = (value) => #href in value;
      markQueryStale = (url) => { url.#isQueryStale = true; };
    }

    static parse(url, base = undefined) {
      requireArguments(arguments.length, 1, "URL.parse");
      const href = parse(`${url}`, base === undefined ? base : `${base}`);
      return href === null ? null : new URL(href, INTERNAL);
    }

    static canParse(url, base = undefined) {
      requireArguments(arguments.length, 1, "URL.canParse");
      return parse(`${url}`, base === undefined ? base : `${base}`) !== null;
    }

    static createObjectURL(blob) { return load("web/blob").createObjectUrl(blob); }

    static revokeObjectURL(url) {
      requireArguments(arguments.length, 1, "URL.revokeObjectURL");
      load("web/blob").objectUrls.delete(`${url}`);
    }

    #adopt(href) {
      this.#href = href;
      this.#protocolEnd = offsets[0];
      this.#usernameEnd = offsets[1];
      this.#hostStart = offsets[2];
      this.#hostEnd = offsets[3];
      this.#port = offsets[4];
      this.#pathnameStart = offsets[5];
      this.#hashStart = offsets[7] === OMITTED ? href.length : offsets[7];
      this.#searchStart = offsets[6] === OMITTED ? this.#hashStart : offsets[6];
    }

    #set(part, value) {
      const text = `${value}`, href = this.#current;
      let changed = setUrlPart(href, part, text, offsets);
      if (changed === undefined) {
        host.linkParser();
        changed = setUrlPart(href, part, text, offsets);
      }
      if (changed !== null) this.#adopt(changed);
    }

    get #current() {
      if (this.#isQueryStale) {
        this.#isQueryStale = false;
        this.#set(SEARCH, serializeQuery(listOf(this.#parameters)));
      }
      return this.#href;
    }

    get #hostnameStart() { return this.#hostStart + (this.#hostStart > this.#protocolEnd + 2 ? 1 : 0); }

    #refreshParameters() {
      if (this.#parameters === null) return;
      linkParameters(this.#parameters, this.#href.slice(this.#searchStart + 1, this.#hashStart), this);
    }

    toString() { return this.#current; }
    get href() { return this.#current; }

    set href(value) {
      this.#adopt(parseOrThrow(`${value}`, undefined));
      this.#isQueryStale = false;
      this.#refreshParameters();
    }

    get origin() {
      const protocol = this.#href.slice(0, this.#protocolEnd);
      if (PROTOCOLS_WITH_ORIGINS.includes(protocol)) {
        return `${protocol}//${this.#href.slice(this.#hostnameStart, this.#pathnameStart)}`;
      }
      const inner = protocol === "blob:" ? URL.parse(this.pathname) : null;
      return inner?.protocol === "http:" || inner?.protocol === "https:" ? inner.origin : "null";
    }

    get protocol() { return this.#href.slice(0, this.#protocolEnd); }
    set protocol(value) { this.#set(PROTOCOL, value); }
    get username() { return this.#href.slice(this.#protocolEnd + 2, this.#usernameEnd); }
    set username(value) { this.#set(USERNAME, value); }
    get password() { return this.#href.slice(this.#usernameEnd + 1, this.#hostStart); }
    set password(value) { this.#set(PASSWORD, value); }

    get host() {
      const start = this.#hostnameStart;
      return start >= this.#hostEnd ? "" : this.#href.slice(start, this.#pathnameStart);
    }

    set host(value) { this.#set(HOST, value); }
    get hostname() { return this.#href.slice(this.#hostnameStart, this.#hostEnd); }
    set hostname(value) { this.#set(HOSTNAME, value); }
    get port() { return this.#port === OMITTED ? "" : `${this.#port}`; }
    set port(value) { this.#set(PORT, value); }
    get pathname() { return this.#href.slice(this.#pathnameStart, this.#searchStart); }
    set pathname(value) { this.#set(PATHNAME, value); }

    get search() {
      const href = this.#current;
      return this.#hashStart - this.#searchStart > 1 ? href.slice(this.#searchStart, this.#hashStart) : "";
    }

    set search(value) {
      this.#set(SEARCH, value);
      this.#refreshParameters();
    }

    get searchParams() {
      if (this.#parameters === null) {
        this.#parameters = new URLSearchParams();
        this.#refreshParameters();
      }
      return this.#parameters;
    }

    get hash() { return this.#href.length - this.#hashStart > 1 ? this.#href.slice(this.#hashStart) : ""; }
    set hash(value) { this.#set(HASH, value); }
    toJSON() { return this.#current; }
  }

  defineInterface(URLSearchParams);
  definePairIterator(URLSearchParams, listOf);
  const { entries } = URLSearchParams.prototype;
  defineHidden(URLSearchParams.prototype, INSPECT, function (depth, options, inspect) {
    if (depth < 0) return "[Object]";
    const pairs = Array.from(this, ([name, value]) => `${inspect(name, options)} => ${inspect(value, options)}`);
    if (pairs.join(", ").length > options?.breakLength) return `URLSearchParams {\n  ${pairs.join(",\n  ")} }`;
    return pairs.length ? `URLSearchParams { ${pairs.join(", ")} }` : "URLSearchParams {}";
  });
  defineInterface(URL, [
    "href", "origin", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search",
    "searchParams", "hash",
  ]);
  return { URL, URLSearchParams, isUrl };
};
