// `require`, `module` and `import.meta`: https://nodejs.org/api/modules.html
// Packages replace the members of `Module` that start with an underscore, so loading goes through them.
"use strict";
(host, load) => {
  const SEPARATOR = host.separator();
  const DEEPEST_REEXPORT = 4;
  const OWN_EXTENSIONS = [".js", ".json", ".node"];
  const WRAPPER = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];
  // For each Module, the names that its specifiers resolved to. A snapshot keeps these, and needs no file for them.
  const resolvedNames = new WeakMap();
  const parents = new WeakMap();
  const searchPaths = new Map();
  // What an import compiled in order to learn that it is CommonJS.
  const compiled = new Map();
  const FACTORY_NAMES = /^(create|monitor|(parse|get|request|compose|tracingChannel)$)/;
  const builtins = new Map();
  let main;

  function fail(code, message, Kind = Error) {
    const error = new Kind(message);
    error.code = code;
    if (code === "MODULE_NOT_FOUND") error.requireStack = [];
    throw error;
  }

  function folderOf(name) {
    const end = Math.max(name.lastIndexOf("/"), name.lastIndexOf(SEPARATOR));
    return end < 0 ? "." : name.slice(0, end === name.indexOf(SEPARATOR) ? end + 1 : end);
  }

  function searchPathsOf(folder) {
    let paths = searchPaths.get(folder);
    if (paths === undefined) {
      const parent = folderOf(folder);
      paths = parent === folder || parent === "." ? [] : searchPathsOf(parent);
      const own = `${folder}${folder.endsWith(SEPARATOR) ? "" : SEPARATOR}node_modules`;
      if (!folder.endsWith(`${SEPARATOR}node_modules`)) paths = [own, ...paths];
      searchPaths.set(folder, paths);
    }
    return paths;
  }

  function Module(id = "", parent = undefined) {
    this.id = id;
    this.path = folderOf(id);
    this.exports = {};
    this.filename = null;
    this.loaded = false;
    this.children = [];
    parents.set(this, parent);
    parent?.children?.push(this);
  }

  Object.defineProperty(Module.prototype, "parent", {
    get() { return parents.get(this); },
    set(parent) { parents.set(this, parent); },
    configurable: true,
  });
  Module.prototype.isPreloading = false;
  Module._cache = Object.create(null);
  Module.wrapper = [...WRAPPER];
  const wrap = (Module.wrap = (source) => Module.wrapper[0] + source + Module.wrapper[1]);
  const isWrapperChanged = () => Module.wrap !== wrap || WRAPPER.some((part, index) => Module.wrapper[index] !== part);

  function checkSpecifier(specifier, name) {
    if (typeof specifier !== "string") load("node/errors").check.string(specifier, name);
    if (specifier !== "") return;
    throw load("node/errors").ERR_INVALID_ARG_VALUE(name, specifier, "must be a non-empty string");
  }

  // The first answer of `find` for one of the folders. It fails as the first of them did.
  function findInEach(folders, find) {
    let failure;
    for (const folder of folders) {
      try {
        return find(folder);
      } catch (error) {
        if (error?.code !== "MODULE_NOT_FOUND") throw error;
        failure ??= error;
      }
    }
    throw failure;
  }

  Module._resolveFilename = function (specifier, parent, isMain, options) {
    const referrer = parent?.filename ?? null;
    if (options?.paths !== undefined) {
      const folders = options.paths;
      if (!Array.isArray(folders)) throw load("node/errors").ERR_INVALID_ARG_VALUE("options.paths", folders);
      if (folders.length === 0) fail("MODULE_NOT_FOUND", `Cannot find module '${specifier}'`);
      const { resolve } = load("node/path");
      return findInEach(folders, (folder) => host.resolve(specifier, referrer, "require", resolve(folder)));
    }
    const folder = referrer && folderOf(referrer);
    try {
      return host.resolve(specifier, referrer, "require", folder);
    } catch (error) {
      if (error?.code !== "MODULE_NOT_FOUND") throw error;
      return findInEach([null, ...furtherSpecifiers(specifier, parent, folder)], (further) => {
        if (further === null) throw error;
        return host.resolve(further, referrer, "require", folder);
      });
    }
  };

  // What else it may mean, given the folders and extensions that scripts have added.
  function furtherSpecifiers(specifier, parent, folder) {
    const usual = folder ? searchPathsOf(folder) : [];
    const added = specifier.startsWith(".") ? [] : (parent?.paths?.filter((path) => !usual.includes(path)) ?? []);
    const extensions = Object.keys(Module._extensions).filter((each) => !OWN_EXTENSIONS.includes(each));
    return [
      ...added.map((path) => load("node/path").resolve(path, specifier)),
      ...[specifier, `${specifier}/index`].flatMap((stem) => extensions.map((extension) => stem + extension)),
    ];
  }

  // Node's factories are plain functions, which packages also call with `new`.
  function builtinOf(script) {
    let exports = builtins.get(script);
    if (exports !== undefined) return exports;
    builtins.set(script, (exports = load(script)));
    for (const name of Object.keys(exports)) {
      const make = FACTORY_NAMES.test(name) && Object.getOwnPropertyDescriptor(exports, name).value;
      if (typeof make !== "function" || make.prototype) continue;
      const factory = { [name]: function (...values) { return make.apply(this, values); } }[name];
      Reflect.defineProperty(exports, name, { value: factory });
    }
    return exports;
  }

  Module._load = function (specifier, parent, isMain) {
    // Test doubles stand in for a builtin under its bare name.
    if (specifier in Module._cache && host.builtinScript(`node:${specifier}`)) return Module._cache[specifier].exports;
    let names = parent ? resolvedNames.get(parent) : undefined;
    let name = names?.get(specifier);
    if (name === undefined || !(name in Module._cache || name.startsWith("node:"))) {
      name = Module._resolveFilename(specifier, parent, isMain);
      if (parent && names === undefined) resolvedNames.set(parent, (names = new Map()));
      names?.set(specifier, name);
    }
    return loadNamed(name, parent, isMain);
  };

  function loadNamed(name, parent, isMain) {
    const known = Module._cache[name];
    if (known !== undefined) {
      if (parent?.children?.includes(known) === false) parent.children.push(known);
      return known.exports;
    }
    const script = name.startsWith("node:") && host.builtinScript(name);
    if (script) return builtinOf(script);
    const module = new Module(name, parent);
    if (isMain) Object.assign((main = module), { id: ".", parent: null });
    Module._cache[name] = module;
    try {
      module.load(name);
    } finally {
      if (!module.loaded) {
        delete Module._cache[name];
        if (parent?.children?.at(-1) === module) parent.children.pop();
      }
    }
    return module.exports;
  }

  function extensionFor(name) {
    const start = Math.max(name.lastIndexOf("/"), name.lastIndexOf(SEPARATOR)) + 2;
    for (let dot = name.indexOf(".", start); dot >= 0; dot = name.indexOf(".", dot + 1)) {
      if (Module._extensions[name.slice(dot)]) return name.slice(dot);
    }
    return ".js";
  }

  Module.prototype.load = function (name) {
    this.filename = name;
    this.paths = searchPathsOf(folderOf(name)).slice();
    Module._extensions[extensionFor(name)](this, name);
    this.loaded = true;
  };

  Module.prototype.require = function (specifier) {
    checkSpecifier(specifier, "id");
    return Module._load(specifier, this, false);
  };

  function run(module, body, name) {
    return body.call(module.exports, module.exports, requireFor(module), module, name, folderOf(name));
  }

  const compileText = (Module.prototype._compile = function (source, name = "") {
    let body;
    try {
      if (!isWrapperChanged()) body = host.compileText(name, source);
      else body = load("node/vm").runInThisContext(Module.wrap(source.replace(/^#!/, "//")), name);
    } catch (error) {
      // A hook may pass on an ES module as it is.
      const isUnchanged = error instanceof SyntaxError && host.realFile(name) && host.read(name) === source;
      if (!isUnchanged || host.compile(name) !== null) throw error;
      return void (this.exports = requireModule(name));
    }
    return run(this, body, name);
  });

  function requireModule(name) {
    const namespace = host.requireModule(name, false);
    if (namespace === null) {
      const message = `Cannot require ${name}, which uses top-level await or is being imported; use import`;
      fail("ERR_REQUIRE_ASYNC_MODULE", message);
    }
    if ("module.exports" in namespace) return namespace["module.exports"];
    return "default" in namespace && !("__esModule" in namespace) ? host.requireModule(name, true) : namespace;
  }

  function parseJson(name) {
    try {
      return JSON.parse(host.read(name));
    } catch (error) {
      if (error instanceof SyntaxError && !error.message.includes(name)) error.message = `${name}: ${error.message}`;
      throw error;
    }
  }

  Module._extensions = {
    __proto__: null,
    ".js"(module, name) {
      let body = compiled.get(name);
      compiled.delete(name);
      if (module._compile !== compileText || isWrapperChanged()) return void module._compile(host.read(name), name);
      body ??= host.compile(name);
      if (body === null) module.exports = requireModule(name);
      else run(module, body, name);
    },
    ".json"(module, name) {
      module.exports = parseJson(name);
    },
    ".node"(module, name) {
      fail("ERR_DLOPEN_DISABLED", `Cannot load ${name}: native addons are not allowed`);
    },
  };

  function requireFor(module) {
    function require(specifier) {
      return module.require(specifier);
    }
    function resolve(specifier, options) {
      checkSpecifier(specifier, "request");
      const name = Module._resolveFilename(specifier, module, false, options);
      return name === `node:${specifier}` ? specifier : name;
    }
    resolve.paths = (specifier) => {
      if (load("node/module").isBuiltin(specifier)) return null;
      return specifier.startsWith(".") ? [module.path] : [...module.paths];
    };
    require.resolve = resolve;
    require.main = main;
    require.extensions = Module._extensions;
    require.cache = Module._cache;
    return require;
  }

  // Without a filename, specifiers are tried from each of module_paths.
  function createRequire(filename) {
    const module = new Module(filename ?? "");
    module.filename = filename;
    module.paths = filename === null ? [] : searchPathsOf(module.path).slice();
    return requireFor(module);
  }

  // Node finds names by scanning the source, so a package may import one that only some builds of another assign.
  function declares(name, exported, depth = 0) {
    if (depth > DEEPEST_REEXPORT || name.startsWith("node:")) return false;
    const source = host.read(name);
    const word = RegExp.escape(exported);
    const assignments = String.raw`exports\s*(\.${word}|\[["']${word}["']\])\s*=|exports,\s*["']${word}["']`;
    if (new RegExp(String.raw`${assignments}|exports\s*=\s*\{[^}]{0,9999}\b${word}\b`).test(source)) return true;
    const reexports = source.matchAll(/(?:exports\s*=\s*|__export(?:Star)?\(|\.\.\.)require\(["']([^"']+)["']\)/g);
    return reexports.some(([, specifier]) => {
      try {
        return declares(host.resolve(specifier, name, "require", null), exported, depth + 1);
      } catch {
        return false;
      }
    });
  }

  // What makes the value of an imported module of each format: see runtime/modules/foreign_modules.pxd.
  const providers = {
    commonjs: { exportsOf: (name) => loadNamed(name, undefined, false), declares },
    builtin: { exportsOf: (name) => builtinOf(host.builtinScript(name)), declares: () => false },
    json: { exportsOf: (name) => (name.endsWith(".json") ? loadNamed(name, undefined, false) : parseJson(name)) },
  };

  function urlOf(name) {
    return host.isFile(name) ? load("node/file_url").hrefOfPath(name) : name;
  }

  function importMeta(name, isMain) {
    const url = name.startsWith("file:") ? new (load("web/url").URL)(name).href : urlOf(name);
    const filename = name.startsWith("file:") ? load("node/file_url").pathOfUrl(url) : url === name ? undefined : name;
    function resolve(specifier) {
      specifier = `${specifier}`;
      if (filename === undefined || !/^(\.{0,2}\/|\.\.?$|file:|https?:)/.test(specifier)) {
        return urlOf(host.resolve(specifier, name, "import", null));
      }
      // A relative URL need not lead to a module, nor to anything.
      const target = new (load("web/url").URL)(specifier, url);
      const real = target.protocol === "file:" && host.realFile(load("node/file_url").pathOfUrl(target.href));
      return real ? urlOf(real) + target.search + target.hash : target.href;
    }
    const meta = filename === undefined ? {} : { dirname: folderOf(filename), filename };
    if (name.endsWith(".wasm")) meta.instantiate = load("node/wasm_modules").instantiatorFor(name);
    return { ...meta, main: isMain, resolve, url };
  }

  return {
    Module,
    createRequire,
    fail,
    importMeta,
    providers,
    searchPathsOf,
    keepCompiled: (name, body) => void (name in Module._cache || compiled.set(name, body)),
    runMain: (name) => void loadNamed(name, null, true),
    mainModule: () => main,
  };
};
