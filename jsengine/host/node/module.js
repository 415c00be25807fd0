// https://nodejs.org/api/module.html. commonjs.js has what loading itself needs of `Module`.
"use strict";
(host, load) => {
  const commonjs = load("node/commonjs");
  const { Module } = commonjs;
  const builtinModules = Object.freeze(host.builtinNames());
  const compileCacheStatus = Object.freeze({ FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });
  const isBuiltin = (name) =>
    typeof name === "string" && (builtinModules.includes(name) || builtinModules.includes(name.replace(/^node:/, "")));

  function pathOf(place, name) {
    const { isUrl, pathOfUrl } = load("node/file_url");
    if (isUrl(place) || (typeof place === "string" && place.startsWith("file:"))) return pathOfUrl(place);
    if (typeof place === "string" && load("node/path").isAbsolute(place)) return place;
    const reason = "must be a file URL object, file URL string, or absolute path string";
    throw load("node/errors").ERR_INVALID_ARG_VALUE(name, place, reason);
  }

  function createRequire(filename) {
    const path = pathOf(filename, "filename");
    return commonjs.createRequire(/[\\/]$/.test(path) ? `${path}noop.js` : path);
  }

  function resolveOrFalse(specifier, parent) {
    try {
      return Module._resolveFilename(specifier, parent, false);
    } catch (error) {
      if (error?.code === "MODULE_NOT_FOUND") return false;
      throw error;
    }
  }

  function findPath(specifier, folders) {
    const { isAbsolute, resolve } = load("node/path");
    for (const folder of isAbsolute(specifier) ? [""] : (folders ?? [])) {
      const found = resolveOrFalse(resolve(folder, specifier), null);
      if (found) return found;
    }
    return false;
  }

  function findPackageJSON(specifier, base) {
    const { dirname, join, resolve } = load("node/path");
    const folder = base === undefined ? resolve() : dirname(pathOf(base, "base"));
    specifier = `${specifier}`.startsWith("file:") ? pathOf(specifier, "specifier") : `${specifier}`;
    const name = /^[./\\]|^[a-z]:/i.test(specifier) ? "" : /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];
    const places = commonjs.searchPathsOf(name ? folder : resolve(folder, specifier));
    const manifests = places.map((place) => join(place, name || "..", "package.json"));
    return manifests.find((manifest) => resolveOrFalse(manifest, null));
  }

  const unsupported = (name) => () => {
    const message = `module.${name} is not supported; supply modules with Context(module_loader=...)`;
    throw load("node/errors").coded(Error, "ERR_METHOD_NOT_IMPLEMENTED", message);
  };

  return Object.assign(Module, {
    Module,
    builtinModules,
    isBuiltin,
    createRequire,
    findPackageJSON,
    globalPaths: [],
    runMain: (path = load("node/process").argv[1]) => Module._load(path, null, true),
    _pathCache: Object.create(null),
    _findPath: findPath,
    _nodeModulePaths: (folder) => [...commonjs.searchPathsOf(load("node/path").resolve(folder))],
    _resolveLookupPaths: (specifier, parent) => (specifier[0] === "." ? [parent?.path ?? "."] : (parent?.paths ?? null)),
    _initPaths() {},
    _preloadModules: (specifiers) => specifiers?.forEach((specifier) => commonjs.createRequire(null)(specifier)),
    register: unsupported("register"),
    registerHooks: unsupported("registerHooks"),
    syncBuiltinESMExports() {},
    // Snapshots do the work of a compile cache, and the host applies source maps.
    constants: Object.freeze({ compileCacheStatus }),
    enableCompileCache: () => ({ status: compileCacheStatus.DISABLED }),
    getCompileCacheDir: () => undefined,
    flushCompileCache() {},
    findSourceMap: () => undefined,
    getSourceMapsSupport: () => ({ enabled: false, nodeModules: false, generatedCode: false }),
    setSourceMapsSupport() {},
  });
};
