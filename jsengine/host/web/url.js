// https://url.spec.whatwg.org/#api
"use strict";
(host, load) => {
  const { defineInterface } = load("web/exception");
  const SETTABLE_PARTS = ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"];
  const toText = (value) => `${value}`.toWellFormed();

  const unescapeRun = (run) => host.decode(Uint8Array.fromHex(run.replaceAll("%", "")));
  const unescapeText = (text) =>
    /[%+]/.test(text) ? text.replaceAll("+", " ").replace(/(?:%[\da-f]{2})+/gi, unescapeRun) : text;
  const escapeText = (text) =>
    encodeURIComponent(text).replace(/%20|[!'()~]/g, (found) =>
      found === "%20" ? "+" : `%${found.charCodeAt(0).toString(16).toUpperCase()}`,
    );

  function parseQuery(query) {
    return query.replace(/^\?/, "").split("&").filter(Boolean).map((pair) => {
      const split = pair.includes("=") ? pair.indexOf("=") : pair.length;
      return [unescapeText(pair.slice(0, split)), unescapeText(pair.slice(split + 1))];
    });
  }

  let linkParameters;

  class URLSearchParams {
    #pairs;
    #onChange;

    constructor(init = "") {
      if (Object(init) !== init) {
        this.#pairs = parseQuery(toText(init ?? ""));
        return;
      }
      this.#pairs = Array.from(Symbol.iterator in init ? init : Object.entries(init), (pair) => {
        const items = Object(pair) === pair ? [...pair] : [];
        if (items.length !== 2) throw new TypeError("Each query pair must be an iterable [name, value] tuple");
        return items.map(toText);
      });
    }

    static {
      linkParameters = (parameters, query, onChange) => {
        parameters.#pairs = parseQuery(query);
        parameters.#onChange = onChange;
      };
    }

    #matcher(name, value) {
      name = toText(name);
      value = value === undefined ? value : toText(value);
      return (pair) => pair[0] === name && (value === undefined || pair[1] === value);
    }

    get size() { return this.#pairs.length; }
    get(name) { return this.#pairs.find(this.#matcher(name))?.[1] ?? null; }
    getAll(name) { return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]); }
    has(name, value = undefined) { return this.#pairs.some(this.#matcher(name, value)); }

    append(name, value) {
      this.#pairs.push([toText(name), toText(value)]);
      this.#onChange?.();
    }

    delete(name, value = undefined) {
      const matches = this.#matcher(name, value);
      this.#pairs = this.#pairs.filter((pair) => !matches(pair));
      this.#onChange?.();
    }

    set(name, value) {
      const matches = this.#matcher(name);
      const first = this.#pairs.find(matches);
      if (!first) return this.append(name, value);
      first[1] = toText(value);
      this.#pairs = this.#pairs.filter((pair) => pair === first || !matches(pair));
      this.#onChange?.();
    }

    sort() {
      this.#pairs.sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0));
      this.#onChange?.();
    }

    *entries() { for (let index = 0; index < this.#pairs.length; index++) yield [...this.#pairs[index]]; }
    *keys() { for (const [name] of this.entries()) yield name; }
    *values() { for (const [, value] of this.entries()) yield value; }
    forEach(callback, receiver = undefined) {
      for (const [name, value] of this.entries()) callback.call(receiver, value, name, this);
    }
    toString() { return this.#pairs.map((pair) => pair.map(escapeText).join("=")).join("&"); }
  }
  URLSearchParams.prototype[Symbol.iterator] = URLSearchParams.prototype.entries;

  const parse = (text, base) => host.parse(toText(text), base === undefined ? null : toText(base));

  function parseOrThrow(text, base) {
    const parts = parse(text, base);
    if (parts !== null) return parts;
    throw Object.assign(new TypeError("Invalid URL"), { code: "ERR_INVALID_URL", input: `${text}` });
  }

  class URL {
    #savedParts;
    #parameters;
    // Writing the query back at each change would make a run of appends quadratic.
    #isQueryStale = false;

    constructor(text, base = undefined) { this.#savedParts = parseOrThrow(text, base); }

    static canParse(text, base = undefined) { return parse(text, base) !== null; }
    static parse(text, base = undefined) { return URL.canParse(text, base) ? new URL(text, base) : null; }

    get #parts() {
      if (this.#isQueryStale) {
        this.#isQueryStale = false;
        this.#savedParts = host.parse(this.#savedParts.href, null, "search", this.#parameters.toString());
      }
      return this.#savedParts;
    }

    #refreshParameters() {
      if (this.#parameters) linkParameters(this.#parameters, this.#parts.search, () => (this.#isQueryStale = true));
    }

    get href() { return this.#parts.href; }
    set href(text) {
      this.#savedParts = parseOrThrow(text);
      this.#isQueryStale = false;
      this.#refreshParameters();
    }
    get origin() { return this.#parts.origin; }

    static {
      for (const part of SETTABLE_PARTS) {
        Object.defineProperty(this.prototype, part, {
          configurable: true,
          get() { return this.#parts[part]; },
          set(value) {
            this.#savedParts = host.parse(this.#parts.href, null, part, toText(value));
            if (part === "search") this.#refreshParameters();
          },
        });
      }
    }

    get searchParams() {
      if (!this.#parameters) {
        this.#parameters = new URLSearchParams();
        this.#refreshParameters();
      }
      return this.#parameters;
    }

    toString() { return this.#parts.href; }
    toJSON() { return this.#parts.href; }
  }

  defineInterface(URLSearchParams, (parameters) => parameters.entries());
  defineInterface(URL, ["href", "origin", ...SETTABLE_PARTS]);
  return { URL, URLSearchParams };
};
