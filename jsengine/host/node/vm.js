// https://nodejs.org/api/vm.html. A context is a further realm in the same heap, under the same limits and grants.
//
// A realm's global object inherits from a proxy, which forwards to the sandbox whatever the realm itself lacks. What a
// script declares lands on the global object, and is moved to the sandbox when the script ends.
"use strict";
(host, load) => {
  const constants = Object.freeze({
    __proto__: null,
    DONT_CONTEXTIFY: Symbol("vm_context_no_contextify"),
    USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol("vm_dynamic_import_main_context_default"),
  });
  const DEFAULT_FILENAME = "evalmachine.<anonymous>";
  const errors = () => load("node/errors");
  let functions, builtinNames;
  const realms = () => (functions ??= host.realmFunctions());
  // From each sandbox to its global object, and the names there that need no moving.
  const contexts = new WeakMap();

  function forwardTo(sandbox, inherited) {
    const isInSandbox = (key) => key in sandbox && (Object.hasOwn(sandbox, key) || !(key in inherited));
    return new Proxy(Object.create(inherited), {
      has: (target, key) => key in sandbox || key in inherited,
      get: (target, key, receiver) => (isInSandbox(key) ? sandbox[key] : Reflect.get(inherited, key, receiver)),
      set: (target, key, value) => Reflect.set(sandbox, key, value),
    });
  }

  // An assignment to a builtin's name reaches the sandbox, which is how DOM libraries take a realm's builtins.
  function watchBuiltins(sandbox, global) {
    for (const name of (builtinNames ??= host.builtinNames())) {
      let original;
      const get = () => (Object.hasOwn(sandbox, name) ? sandbox[name] : (original ??= realms().builtinOf(global, name)));
      const set = (value) => void Reflect.set(sandbox, name, value);
      realms().removeGlobal(global, name);
      Object.defineProperty(global, name, { get, set, configurable: true });
    }
  }

  // Lets the global object list each of the sandbox's properties, even one that has a builtin's name.
  function mirror(sandbox, { global, settled, mirrored }) {
    for (const key of mirrored) {
      if (Object.hasOwn(sandbox, key) && Object.hasOwn(global, key)) continue;
      Reflect.deleteProperty(sandbox, key);
      Reflect.deleteProperty(global, key);
      mirrored.delete(key);
    }
    for (const key of Reflect.ownKeys(sandbox)) {
      if (mirrored.has(key)) continue;
      const get = () => (sandbox[key] === sandbox ? global : sandbox[key]);
      const set = (value) => void Reflect.set(sandbox, key, value);
      const enumerable = Object.prototype.propertyIsEnumerable.call(sandbox, key);
      if (Reflect.defineProperty(global, key, { get, set, enumerable, configurable: true })) mirrored.add(key);
      settled.delete(key);
    }
  }

  function moveDeclarations(sandbox, context) {
    const { global, settled, mirrored } = context;
    const redeclared = Object.keys(global).filter((key) => settled.has(key));
    for (const key of Reflect.ownKeys(global).filter((key) => !settled.has(key)).concat(redeclared)) {
      const descriptor = Reflect.getOwnPropertyDescriptor(global, key);
      if (mirrored.has(key) && !("value" in descriptor)) continue;
      const isVariable = descriptor.writable && descriptor.enumerable;
      if (isVariable) Reflect.set(sandbox, key, descriptor.value);
      else Reflect.defineProperty(sandbox, key, descriptor);
      realms().removeGlobal(global, key);
      mirrored.delete(key);
    }
    mirror(sandbox, context);
  }

  function createContext(sandbox = {}, options = undefined) {
    if (sandbox !== constants.DONT_CONTEXTIFY && isContext(sandbox)) return sandbox;
    if (options !== undefined) errors().check.object(options, "options");
    const global = realms().createRealm();
    const ignore = () => {};
    const console = Object.fromEntries("log info warn error debug trace dir".split(" ").map((name) => [name, ignore]));
    Object.defineProperty(global, "console", { value: console, writable: true, configurable: true });
    if (sandbox === constants.DONT_CONTEXTIFY) {
      contexts.set(global, { global });
      return global;
    }
    Object.setPrototypeOf(global, forwardTo(sandbox, Object.getPrototypeOf(global)));
    watchBuiltins(sandbox, global);
    contexts.set(sandbox, { global, settled: new Set(Reflect.ownKeys(global)), mirrored: new Set() });
    return sandbox;
  }

  function isContext(sandbox) {
    if (Object(sandbox) !== sandbox) throw errors().ERR_INVALID_ARG_TYPE("object", "Object", sandbox);
    return contexts.has(sandbox);
  }

  function withTimeout(action, timeout) {
    if (timeout === undefined) return action();
    let outcome;
    const attempt = () => {
      try {
        outcome = { value: action() };
      } catch (error) {
        outcome = { error };
      }
    };
    if (!host.finishesWithin(attempt, errors().check.uint32(timeout, "options.timeout", 1))) {
      throw errors().coded(Error, "ERR_SCRIPT_EXECUTION_TIMEOUT", `Script execution timed out after ${timeout}ms`);
    }
    if ("error" in outcome) throw outcome.error;
    return outcome.value;
  }

  const optionsOf = (options = {}) =>
    typeof options === "string" ? { filename: options } : errors().check.object(options, "options");

  // `sandbox` is undefined for the main realm.
  function run(code, sandbox, options) {
    const { filename = DEFAULT_FILENAME, lineOffset = 0, timeout } = optionsOf(options);
    const context = sandbox === undefined ? { global: globalThis } : contexts.get(sandbox);
    if (context === undefined) throw errors().ERR_INVALID_ARG_TYPE("contextifiedObject", "vm.Context", sandbox);
    const source = lineOffset > 0 && !code.startsWith("#!") ? "\n".repeat(lineOffset) + code : code;
    if (context.mirrored) mirror(sandbox, context);
    try {
      return withTimeout(() => realms().evaluate(context.global, source, filename, true), timeout);
    } finally {
      if (context.mirrored) moveDeclarations(sandbox, context);
    }
  }

  class Script {
    #code;
    #options;
    constructor(code, options) {
      this.#code = `${code}`;
      this.#options = optionsOf(options);
      realms().evaluate(globalThis, this.#code, this.#options.filename ?? DEFAULT_FILENAME, false);
      // No cache is ever used, which callers are told as when V8 declines one.
      if (this.#options.cachedData) this.cachedDataRejected = true;
      this.sourceMapURL = /^\/\/# sourceMappingURL=(\S+)\s*$/m.exec(this.#code.slice(-4096))?.[1];
    }
    #run(sandbox, options) { return run(this.#code, sandbox, { ...this.#options, timeout: options?.timeout }); }
    runInThisContext(options) { return this.#run(undefined, options); }
    runInContext(sandbox, options) { return this.#run(sandbox ?? null, options); }
    runInNewContext(sandbox, options) { return this.#run(createContext(sandbox), options); }
    createCachedData() { return load("node/buffer").Buffer.alloc(0); }
  }

  function compileFunction(code, parameters = [], options = {}) {
    const { parsingContext, contextExtensions = [], filename = "" } = options;
    const head = errors().check.array(parameters, "params").join(", ");
    const body = errors().check.string(code, "code").replace(/^#!/, "//");
    // This refuses a body that would end the function early.
    Function(head, body);
    const scopes = contextExtensions.map((_, index) => `with (this[${index}]) `).join("");
    const source = `(function () { ${scopes}return function (${head}) { ${body}\n} })`;
    return run(source, parsingContext, { filename }).call(contextExtensions);
  }

  return {
    Script,
    constants,
    compileFunction,
    createContext,
    createScript: (code, options) => new Script(code, options),
    isContext,
    runInContext: (code, sandbox, options) => run(`${code}`, sandbox ?? null, options),
    runInNewContext: function (code, sandbox, options) { return run(`${code}`, createContext(sandbox), options); },
    runInThisContext: (code, options) => run(`${code}`, undefined, options),
  };
};
