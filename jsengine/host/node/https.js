// https://nodejs.org/api/https.html. The host checks certificates, whatever a request's options say.
"use strict";
(host, load) => {
  const { Agent, agentClass, clientModule } = load("node/http_agent");
  return clientModule(agentClass(Agent, "https:", 443));
};
