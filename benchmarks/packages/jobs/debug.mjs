import debug from "debug";
import { format } from "node:util";

export default async () => {
  const lines = [];
  Object.assign(debug.inspectOpts, { hideDate: true });
  debug.log = (...values) => lines.push(format(...values));
  debug.enable("pot:*");
  debug("pot:tea")("brews %o for %d minutes", { leaves: ["green"], cups: new Map([[1, 2]]) }, 3);
  debug("oven")("is silent");
  return lines.join("\n");
};
