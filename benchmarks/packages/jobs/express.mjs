import express from "express";
import { IncomingMessage, ServerResponse } from "node:http";
import { PassThrough } from "node:stream";

// As serverless adapters do it: a request and a response with no socket.
export default async () => {
  const app = express().get("/tea/:kind", (request, response) => response.status(418).json({ ...request.params, ...request.query }));
  const request = Object.assign(new IncomingMessage(new PassThrough()), { method: "GET", url: "/tea/green?cups=2" });
  const response = new ServerResponse(request);
  const body = await new Promise((end, fail) => app(request, Object.assign(response, { end }), fail));
  return `${response.statusCode} ${JSON.stringify(response.getHeaders())} ${body}`;
};
