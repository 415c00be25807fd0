// https://nodejs.org/api/http.html#class-httpagent. The host pools the connections, so an agent only holds settings.
"use strict";
(host, load) => {
  const EventEmitter = load("node/events");

  // A constructor that may also be called on an object, as `util.inherits` has it.
  function agentClass(Parent, protocol, defaultPort) {
    function Agent(options) {
      if (!(this instanceof Agent)) return new Agent(options);
      EventEmitter.call(this);
      const { keepAlive = false, keepAliveMsecs = 1000, maxFreeSockets = 256, scheduling = "lifo" } = options ?? {};
      Object.assign(this, {
        defaultPort, protocol, options: { __proto__: null, ...options }, requests: { __proto__: null },
        sockets: { __proto__: null }, freeSockets: { __proto__: null }, keepAlive, keepAliveMsecs, maxFreeSockets,
        scheduling, maxSockets: options?.maxSockets || Agent.defaultMaxSockets,
        maxTotalSockets: options?.maxTotalSockets ?? Infinity, totalSocketCount: 0,
      });
    }
    Object.setPrototypeOf(Agent.prototype, Parent.prototype);
    return Object.setPrototypeOf(Agent, Parent);
  }

  function refuse() {
    throw load("node/errors").coded(Error, "ERR_ACCESS_DENIED", "An agent's connections are not allowed: scripts reach no socket");
  }

  const Agent = Object.assign(agentClass(EventEmitter, "http:", 80), { defaultMaxSockets: Infinity });
  Object.assign(Agent.prototype, {
    addRequest: refuse,
    createConnection: refuse,
    createSocket: refuse,
    getName: ({ host, port, localAddress } = {}) => `${host || "localhost"}:${port ?? ""}:${localAddress ?? ""}`,
    keepSocketAlive: () => true,
    reuseSocket() {},
    destroy() {},
  });

  // The members that `http` and `https` both have.
  function clientModule(Agent) {
    const module = {
      Agent,
      globalAgent: new Agent({ keepAlive: true }),

      request(...values) {
        const { ClientRequest, readArguments } = load("node/http_request");
        const [options, callback] = readArguments(...values);
        return new ClientRequest({ ...options, agent: options.agent ?? module.globalAgent, _defaultAgent: usual }, callback);
      },

      get: (...values) => request(...values).end(),
      createServer: (options, listener) => new module.Server(options, listener),
    };
    const { request, globalAgent: usual } = module;
    return load("node/lazy").defineLazily(module, { Server: () => load("node/http_server").Server });
  }

  return { Agent, agentClass, clientModule };
};
