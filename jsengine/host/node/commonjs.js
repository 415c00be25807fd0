// `require` and `module`: https://nodejs.org/api/modules.html
"use strict";
(host, loadScript) => {
  const cache = Object.create(null);
  let main;

  function parseJson(name) {
    try {
      return JSON.parse(host.read(name));
    } catch (error) {
      if (error instanceof SyntaxError && !error.message.includes(name)) error.message = `${name}: ${error.message}`;
      throw error;
    }
  }

  function load(name, format = host.formatOf(name), isMain = false) {
    if (name in cache) return cache[name].exports;
    if (format === "builtin") return loadScript(host.scriptOf(name));
    if (format === "module") return host.evaluateModule(name);
    const path = host.folderOf(name);
    const module = { id: name, filename: name, path, exports: {}, loaded: false, children: [], paths: [] };
    if (isMain) main = module;
    cache[name] = module;
    try {
      if (format === "json") {
        module.exports = parseJson(name);
      } else {
        module.require = createRequire(name);
        host.compile(name).call(module.exports, module.exports, module.require, module, name, path);
      }
      module.loaded = true;
    } finally {
      if (!module.loaded) delete cache[name];
    }
    return module.exports;
  }

  function createRequire(referrer) {
    function resolve(specifier) {
      if (typeof specifier !== "string" || !specifier) throw new TypeError("require takes the name of a module");
      try {
        return host.resolve(specifier, referrer);
      } catch (error) {
        if (error.message.startsWith("Cannot find module")) error.code = "MODULE_NOT_FOUND";
        throw error;
      }
    }
    const require = (specifier) => load(resolve(specifier));
    return Object.assign(require, { resolve, cache, main });
  }

  return { load, createRequire };
};
