// https://urlpattern.spec.whatwg.org/
"use strict";
(host, load) => {
  const { defineInterface, isObject, toDictionary, toText } = load("web/webidl");
  const { URL } = load("web/url");
  const { compileComponent, escapePattern, tokenize } = load("web/url_pattern_syntax");
  const COMPONENTS = ["protocol", "username", "password", "hostname", "port", "pathname", "search", "hash"];
  const DEFAULT_PORTS = { __proto__: null, ftp: "21", file: null, http: "80", https: "443", ws: "80", wss: "443" };
  const PLAIN = { delimiter: "", prefix: "" }, DOTTED = { delimiter: ".", prefix: "" };
  const SLASHED = { delimiter: "/", prefix: "/" };

  const invalid = (component, text) => new TypeError(`"${text}" is not a valid ${component}`);

  function afterSetting(component, text, href = "https://dummy.invalid/") {
    const url = new URL(href);
    url[component] = text;
    return url[component];
  }

  // https://urlpattern.spec.whatwg.org/#canon-encoding-callbacks
  const CANONICAL = {
    protocol(text) {
      const url = URL.parse(`${text}://dummy.invalid/`);
      if (url === null) throw invalid("protocol", text);
      return url.protocol.slice(0, -1);
    },
    username: (text) => afterSetting("username", text),
    password: (text) => afterSetting("password", text),
    hostname(text) {
      // A setter that fails leaves what was there.
      const hostname = afterSetting("hostname", text);
      if (hostname !== afterSetting("hostname", text, "https://other.invalid/")) throw invalid("hostname", text);
      return hostname;
    },
    ipv6Hostname(text) {
      if (/[^\da-f:[\]]/i.test(text)) throw invalid("IPv6 address", text);
      return text.toLowerCase();
    },
    port(text, protocol) {
      const port = Number(/^\d+/.exec(text.replace(/[\t\n\r]/g, ""))?.[0]);
      if (!(port <= 0xffff)) throw invalid("port", text);
      return `${port}` === DEFAULT_PORTS[protocol] ? "" : `${port}`;
    },
    pathname: (text) =>
      text[0] === "/" ? afterSetting("pathname", text) : afterSetting("pathname", `/-${text}`).slice(2),
    opaquePathname: (text) => new URL(`a:-${text.split(/[?#]/, 1)[0]}-`).pathname.slice(1, -1),
    search: (text) => afterSetting("search", `?${text}`).slice(1),
    hash: (text) => afterSetting("hash", `#${text}`).slice(1),
  };
  const canonical = (kind, text, protocol) => (text === "" ? "" : CANONICAL[kind](text, protocol));
  const compile = (kind, text, options, ignoresCase) =>
    compileComponent(text, (piece) => canonical(kind, piece), options, ignoresCase);
  const matchesSpecialScheme = ({ regExp }) => Object.keys(DEFAULT_PORTS).some((scheme) => regExp.test(scheme));

  function componentsOf(url) {
    const { protocol, username, password, hostname, port, pathname, search, hash } = url;
    return {
      protocol: protocol.slice(0, -1), username, password, hostname, port, pathname, search: search.slice(1),
      hash: hash.slice(1),
    };
  }

  // https://urlpattern.spec.whatwg.org/#constructor-string-parsing
  class ConstructorParser {
    result = { __proto__: null };
    state = "init";
    start = 0;
    index = 0;
    step = 1;
    groupDepth = 0;
    bracketDepth = 0;
    isSpecial = false;

    constructor(text) {
      this.text = text;
      this.tokens = tokenize(text, true);
    }

    token(index) { return this.tokens[index] ?? this.tokens.at(-1); }
    get component() { return this.text.slice(this.token(this.start).index, this.token(this.index).index); }

    isAt(character, offset = 0) {
      const { type, value } = this.token(this.index + offset);
      return value === character && (type === "char" || type === "escaped" || type === "invalid");
    }

    get isAtSearch() {
      if (this.isAt("?")) return true;
      if (this.token(this.index).value !== "?") return false;
      return this.index === 0 || !["name", "regexp", "close", "asterisk"].includes(this.token(this.index - 1).type);
    }

    rewind(state) {
      this.state = state;
      this.index = this.start;
      this.step = 0;
    }

    change(state, skipped) {
      const { result } = this, rank = (name) => ["protocol", "authority", ...COMPONENTS.slice(1)].indexOf(name);
      const passes = (name) => rank(this.state) < rank(name) && rank(name) < rank(state);
      if (COMPONENTS.includes(this.state)) result[this.state] = this.component;
      if (this.state !== "init") {
        if (passes("hostname")) result.hostname ??= "";
        if (passes("pathname")) result.pathname ??= this.isSpecial ? "/" : "";
        if (passes("search")) result.search ??= "";
      }
      this.state = state;
      this.start = this.index += skipped;
      this.step = 0;
    }

    // Moves on if a later component starts here.
    leaveFor(...states) {
      if (states.includes("pathname") && this.isAt("/")) this.change("pathname", 0);
      else if (states.includes("search") && this.isAtSearch) this.change("search", 1);
      else if (this.isAt("#")) this.change("hash", 1);
    }

    advance() {
      switch (this.state) {
        case "init":
          return this.isAt(":") && this.rewind("protocol");
        case "protocol":
          if (!this.isAt(":")) return;
          this.isSpecial = matchesSpecialScheme(compile("protocol", this.component, PLAIN));
          if (this.isAt("/", 1) && this.isAt("/", 2)) return this.change("authority", 3);
          return this.change(this.isSpecial ? "authority" : "pathname", 1);
        case "authority":
          if (this.isAt("@")) return this.rewind("username");
          return (this.isAt("/") || this.isAtSearch || this.isAt("#")) && this.rewind("hostname");
        case "username": case "password":
          if (this.state === "username" && this.isAt(":")) return this.change("password", 1);
          return this.isAt("@") && this.change("hostname", 1);
        case "hostname":
          this.bracketDepth += this.isAt("[") - this.isAt("]");
          if (this.isAt(":") && this.bracketDepth === 0) return this.change("port", 1);
          return this.leaveFor("pathname", "search");
        case "port": return this.leaveFor("pathname", "search");
        case "pathname": return this.leaveFor("search");
        case "search": return this.leaveFor();
      }
    }

    parse() {
      for (; this.state !== "done"; this.index += this.step) {
        const { type } = this.token(this.index);
        this.step = 1;
        if (type === "end" && this.state === "init") {
          this.rewind("init");
          this.leaveFor("search");
          if (this.state === "init") this.change("pathname", 0);
        } else if (type === "end") {
          if (this.state === "authority") this.rewind("hostname");
          else this.change("done", 0);
        } else if (type === "open") {
          this.groupDepth++;
        } else if (this.groupDepth === 0 || type === "close") {
          if (this.groupDepth > 0) this.groupDepth--;
          this.advance();
        }
      }
      if (this.result.hostname !== undefined) this.result.port ??= "";
      return this.result;
    }
  }

  // https://urlpattern.spec.whatwg.org/#process-a-urlpatterninit
  function processInit(init, isPattern) {
    const result = { __proto__: null }, base = init.baseURL === undefined ? null : URL.parse(init.baseURL);
    if (base === null && init.baseURL !== undefined) throw invalid("base URL", init.baseURL);
    const inherited = (text) => (isPattern ? escapePattern(text) : text);
    const given = (kind, text) => (isPattern ? text : canonical(kind, text, result.protocol));
    if (base !== null) {
      const ofBase = componentsOf(base);
      // Up to the first that is given.
      const inherit = (names) => names.some((name) => {
        if (init[name] === undefined) result[name] = inherited(ofBase[name]);
        return init[name] !== undefined;
      });
      inherit(["protocol", "hostname", "port", "pathname", "search", "hash"]);
      if (!isPattern) inherit(["protocol", "hostname", "port", "username", "password"]);
    }
    if (init.protocol !== undefined) result.protocol = given("protocol", init.protocol.replace(/:$/, ""));
    for (const name of ["username", "password", "hostname", "port"]) {
      if (init[name] !== undefined) result[name] = given(name, init[name]);
    }
    if (init.pathname !== undefined) {
      const isAbsolute = (isPattern ? /^[\\{]?\// : /^\//).test(init.pathname);
      const basePath = isAbsolute || base?.pathname[0] !== "/" ? "" : inherited(base.pathname);
      const isOpaque = result.protocol && !(result.protocol in DEFAULT_PORTS);
      const path = basePath.slice(0, basePath.lastIndexOf("/") + 1) + init.pathname;
      result.pathname = given(isOpaque ? "opaquePathname" : "pathname", path);
    }
    if (init.search !== undefined) result.search = given("search", init.search.replace(/^\?/, ""));
    if (init.hash !== undefined) result.hash = given("hash", init.hash.replace(/^#/, ""));
    return result;
  }

  const isDictionary = (value) => isObject(value) || value === undefined || value === null;

  // A string, or a dictionary with only the members that were given.
  function toInput(value) {
    if (!isDictionary(value)) return toText(value);
    const init = {};
    for (const name of [...COMPONENTS, "baseURL"]) {
      const member = value?.[name];
      if (member !== undefined) init[name] = toText(member);
    }
    return init;
  }

  // https://urlpattern.spec.whatwg.org/#url-pattern-create
  function compileAll(input, baseURL, ignoresCase) {
    if (typeof input !== "string" && baseURL !== undefined) throw new TypeError("Only a string takes a base URL");
    const init = typeof input === "string" ? { ...new ConstructorParser(input).parse(), baseURL } : input;
    if (typeof input === "string" && baseURL === undefined && init.protocol === undefined) {
      throw new TypeError(`The pattern "${input}" is relative, and needs a base URL`);
    }
    const texts = processInit(init, true);
    for (const name of COMPONENTS) texts[name] ??= "*";
    if (texts.port === DEFAULT_PORTS[texts.protocol]) texts.port = "";
    const protocol = compile("protocol", texts.protocol, PLAIN), isSpecial = matchesSpecialScheme(protocol);
    return {
      protocol,
      username: compile("username", texts.username, PLAIN),
      password: compile("password", texts.password, PLAIN),
      hostname: compile(/^(?:\[.|[{\\]\[)/s.test(texts.hostname) ? "ipv6Hostname" : "hostname", texts.hostname, DOTTED),
      port: compile("port", texts.port, PLAIN),
      pathname: isSpecial
        ? compile("pathname", texts.pathname, SLASHED, ignoresCase)
        : compile("opaquePathname", texts.pathname, PLAIN, ignoresCase),
      search: compile("search", texts.search, PLAIN, ignoresCase),
      hash: compile("hash", texts.hash, PLAIN, ignoresCase),
    };
  }

  // The components to match, or null if they are invalid.
  function componentsToMatch(input, baseURL) {
    if (typeof input === "string") {
      const url = URL.parse(input, baseURL);
      return url === null ? null : componentsOf(url);
    }
    if (baseURL !== undefined) throw new TypeError("Only a string takes a base URL");
    try {
      return processInit(input, false);
    } catch {
      return null;
    }
  }

  // A URL stands for its text, which is faster and means the same.
  const toMatched = (input) => (input instanceof URL ? input.href : toInput(input));
  const toBase = (baseURL) => (baseURL === undefined ? baseURL : toText(baseURL));

  let compiled;

  class URLPattern {
    #components;

    constructor(input = undefined, baseOrOptions = undefined, options = undefined) {
      const hasBase = arguments.length > 2 || !isDictionary(baseOrOptions);
      const { ignoreCase } = toDictionary(hasBase ? options : baseOrOptions, "The options");
      this.#components = compileAll(toInput(input), hasBase ? toBase(baseOrOptions) : undefined, !!ignoreCase);
    }

    static {
      compiled = (pattern) => {
        if (isObject(pattern) && #components in pattern) return pattern.#components;
        throw new TypeError("Illegal invocation");
      };
    }

    test(input = undefined, baseURL = undefined) {
      const components = compiled(this), texts = componentsToMatch(toMatched(input), toBase(baseURL));
      return texts !== null && COMPONENTS.every((name) => components[name].regExp.test(texts[name] ?? ""));
    }

    exec(input = undefined, baseURL = undefined) {
      const components = compiled(this), inputs = [toMatched(input)];
      if (baseURL !== undefined) inputs.push(toBase(baseURL));
      const texts = componentsToMatch(inputs[0], inputs[1]), result = { inputs };
      for (const name of COMPONENTS) {
        const { regExp, names } = components[name], match = texts && regExp.exec(texts[name] ?? "");
        if (match === null) return null;
        const groups = Object.fromEntries(names.map((group, index) => [group, match[index + 1]]));
        result[name] = { groups, input: match.input };
      }
      return result;
    }

    get protocol() { return compiled(this).protocol.pattern; }
    get username() { return compiled(this).username.pattern; }
    get password() { return compiled(this).password.pattern; }
    get hostname() { return compiled(this).hostname.pattern; }
    get port() { return compiled(this).port.pattern; }
    get pathname() { return compiled(this).pathname.pattern; }
    get search() { return compiled(this).search.pattern; }
    get hash() { return compiled(this).hash.pattern; }
    get hasRegExpGroups() { return COMPONENTS.some((name) => compiled(this)[name].hasRegExpGroups); }
  }

  defineInterface(URLPattern, [...COMPONENTS, "hasRegExpGroups"]);
  return { URLPattern };
};
