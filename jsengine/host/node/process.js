// https://nodejs.org/api/process.html
// Nearly every package reads this, so whatever needs another script loads it on first use.
"use strict";
(host, load) => {
  const { platform, arch, userId, version } = load("node/platform");
  const EMITTER_METHODS =
    "on once off addListener removeListener removeAllListeners prependListener prependOnceListener emit listeners " +
    "rawListeners listenerCount eventNames setMaxListeners getMaxListeners";
  const errors = () => load("node/errors");
  const refuse = (name) => () => {
    throw load("node/denied").denied(`process.${name}`);
  };
  const variables = {};
  let chosenFolder, exitCode, captureCallback, startSeconds, isEmitter = false, umask = 0o22;
  // What the host granted, which a copy of a snapshot may be granted anew.
  let granted, hostFolder;

  function toEmitter() {
    if (!isEmitter) {
      isEmitter = true;
      const EventEmitter = load("node/events");
      for (const name of EMITTER_METHODS.split(" ")) delete prototype[name];
      Object.setPrototypeOf(prototype, EventEmitter.prototype);
      EventEmitter.call(process);
      load("web/timers").setUncaughtHandler(handleUncaught);
    }
    return load("node/events").prototype;
  }

  const { prototype } = function process() {};
  for (const name of EMITTER_METHODS.split(" ")) {
    prototype[name] = function (...values) {
      return toEmitter()[name].apply(this, values);
    };
  }
  const emit = (...values) => (isEmitter || Object.hasOwn(process, "emit")) && process.emit(...values);

  function handleUncaught(error, promise) {
    if (promise !== undefined && emit("unhandledRejection", error, promise)) return true;
    const origin = promise === undefined ? "uncaughtException" : "unhandledRejection";
    emit("uncaughtExceptionMonitor", error, origin);
    if (!captureCallback) return emit("uncaughtException", error, origin);
    captureCallback(error);
    return true;
  }

  function adoptVariables() {
    if (granted !== undefined) return;
    granted = new Map([["NODE_ENV", "production"], ...host.environment()]);
    for (const [name, value] of granted) if (!Object.hasOwn(variables, name)) setVariable(variables, name, value);
  }

  // Before a snapshot is written, which keeps only what scripts have assigned.
  function forgetGrants() {
    for (const [name, value] of granted ?? []) if (variables[name] === value) delete variables[name];
    granted = hostFolder = undefined;
  }

  const traps = { set: (target, name, value) => (adoptVariables(), setVariable(target, name, value)) };
  for (const trap of ["get", "has", "ownKeys", "getOwnPropertyDescriptor", "deleteProperty"]) {
    const forward = Reflect[trap];
    traps[trap] = (target, name) => (adoptVariables(), forward(target, name));
  }
  let env = new Proxy(variables, traps);
  load("web/disguises").add(env);

  function setVariable(target, name, value) {
    const descriptor = { value: `${value}`, writable: true, enumerable: true, configurable: true };
    return Reflect.defineProperty(target, `${name}`, descriptor);
  }

  function hrtime(earlier) {
    const now = hrtime.bigint() - (earlier ? BigInt(earlier[0]) * 1_000_000_000n + BigInt(earlier[1]) : 0n);
    return [Number(now / 1_000_000_000n), Number(now % 1_000_000_000n)];
  }
  // The system's clock would tell how long the machine has been up.
  let lastUptime = 0;
  function uptime() {
    const now = host.seconds();
    if (startSeconds === undefined || now - startSeconds < lastUptime) startSeconds = now - lastUptime - 0.001;
    return (lastUptime = now - startSeconds);
  }
  hrtime.bigint = () => BigInt(Math.round((1 + uptime()) * 1e9));

  function memoryUsage() {
    const [used] = host.memoryUsage();
    return { rss: used, heapTotal: used, heapUsed: used, external: 0, arrayBuffers: 0 };
  }
  memoryUsage.rss = () => memoryUsage().rss;

  function emitWarning(warning, type, code) {
    let detail;
    if (typeof type === "object" && type !== null) ({ type, code, detail } = type);
    if (typeof warning === "string") {
      warning = Object.assign(new Error(warning), { name: typeof type === "string" ? type : "Warning" });
      if (typeof code === "string") warning.code = code;
      if (typeof detail === "string") warning.detail = detail;
    } else if (!(warning instanceof Error)) {
      throw errors().ERR_INVALID_ARG_TYPE("warning", ["Error", "string"], warning);
    }
    if (warning.name === "DeprecationWarning" && process.noDeprecation) return;
    process.nextTick(() => {
      if (warning.name === "DeprecationWarning" && process.throwDeprecation) throw warning;
      emit("warning", warning);
      const head = `${warning.code ? `[${warning.code}] ` : ""}${warning.name}: ${warning.message}`;
      if (process.env.NODE_NO_WARNINGS !== "1") host.writeLine("warn", warning.detail ? `${head}\n${warning.detail}` : head);
    });
  }

  // Tells the listeners, who may change the code, and gives it.
  function finish(code) {
    exitCode = code ?? exitCode;
    if (!process._exiting) {
      process._exiting = true;
      try {
        emit("exit", exitCode ?? 0);
      } finally {
        process._exiting = false;
      }
    }
    return exitCode ?? 0;
  }

  const commandLine = host.commandLine();
  const process = {
    __proto__: prototype,
    title: "node",
    version: `v${version}`,
    versions: { node: version, v8: "14.6.0", uv: "1.52.0", modules: "147", napi: "10", openssl: "3.5.0" },
    release: { name: "node" },
    features: { inspector: false, debug: false, require_module: true, typescript: "transform" },
    config: { target_defaults: {}, variables: {} },
    allowedNodeEnvironmentFlags: new Set(),
    arch,
    platform,
    get env() {
      adoptVariables();
      return env;
    },
    set env(value) { env = value; },
    argv: ["node", ...commandLine.slice(1)],
    argv0: "node",
    execArgv: [],
    execPath: "node",
    pid: 2,
    ppid: 1,
    debugPort: 9229,
    _exiting: false,
    get exitCode() { return exitCode; },
    set exitCode(code) {
      const number = typeof code === "string" && code !== "" && !Number.isNaN(+code) ? +code : code;
      exitCode = code === null || code === undefined ? undefined : errors().check.integer(number, "code");
    },
    exit(code) {
      if (code !== undefined) process.exitCode = code;
      process.reallyExit(finish());
    },
    reallyExit: (code) => host.exit(code | 0),
    abort: () => host.exit(134),
    cwd: () => chosenFolder ?? (hostFolder ??= host.workingFolder()),
    chdir(folder) {
      const fs = load("node/fs");
      fs.opendirSync(errors().check.string(folder, "directory")).closeSync();
      chosenFolder = fs.realpathSync(folder);
    },
    // The host's own mask still applies to new files.
    umask(mask) {
      const old = umask;
      if (mask !== undefined) umask = load("node/fs_arguments").modeOf(mask) & 0o777;
      return old;
    },
    nextTick: (callback, ...values) => load("web/timers").nextTick(callback, ...values),
    emitWarning,
    hrtime,
    uptime,
    memoryUsage,
    constrainedMemory: () => host.memoryUsage()[1],
    availableMemory: () => host.memoryUsage().reduce((used, limit) => limit - used),
    cpuUsage: (earlier) => ({ user: Math.round(host.cpuSeconds() * 1e6) - (earlier?.user ?? 0), system: 0 }),
    resourceUsage: () => ({ userCPUTime: process.cpuUsage().user, systemCPUTime: 0, maxRSS: memoryUsage.rss() >>> 10 }),
    threadCpuUsage: (earlier) => process.cpuUsage(earlier),
    getActiveResourcesInfo: () => [],
    _getActiveHandles: () => [],
    _getActiveRequests: () => [],
    getBuiltinModule(name) {
      const { isBuiltin } = load("node/module");
      if (!isBuiltin(errors().check.string(name, "id"))) return undefined;
      return load("node/commonjs").providers.builtin.exportsOf(`node:${name.replace(/^node:/, "")}`);
    },
    loadEnvFile(path = ".env") {
      const parsed = load("node/util").parseEnv(load("node/fs").readFileSync(path, "utf8"));
      for (const name in parsed) if (!Object.hasOwn(process.env, name)) process.env[name] = parsed[name];
    },
    setUncaughtExceptionCaptureCallback(callback) {
      toEmitter();
      captureCallback = callback === null ? undefined : errors().check.function(callback, "fn");
    },
    hasUncaughtExceptionCaptureCallback: () => captureCallback !== undefined,
    sourceMapsEnabled: false,
    setSourceMapsEnabled() {},
    ref: (target) => void (target?.[Symbol.for("nodejs.ref")] ?? target?.ref)?.call(target),
    unref: (target) => void (target?.[Symbol.for("nodejs.unref")] ?? target?.unref)?.call(target),
    _rawDebug: (...values) => host.writeLine("error", load("web/inspect").format(values)),
    binding: (name) => load("node/bindings")(String(name)),
    get mainModule() { return load("node/commonjs").mainModule(); },
    get stdout() { return load("node/standard_streams").output(1); },
    get stderr() { return load("node/standard_streams").output(2); },
    get stdin() { return load("node/standard_streams").input(); },
    openStdin: () => process.stdin.resume(),
  };
  for (const name of ["kill", "dlopen", "execve"]) process[name] = refuse(name);
  if (platform !== "win32") {
    for (const name of ["uid", "euid", "gid", "egid"]) {
      Object.assign(process, { [`get${name}`]: () => userId, [`set${name}`]: refuse(`set${name}`) });
    }
    Object.assign(process, { getgroups: () => [userId], setgroups: refuse("setgroups"), initgroups: refuse("initgroups") });
  }
  Object.defineProperties(process, {
    [Symbol.toStringTag]: { value: "process", writable: true },
    mainModule: { enumerable: false },
    // For the host and its other scripts. All that `host` offers is checked in Python.
    _engine: { value: { host, forgetGrants, finish, handleUncaught, beforeExit: () => emit("beforeExit", exitCode ?? 0) } },
  });
  return process;
};
