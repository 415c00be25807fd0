import { cosmiconfig } from "cosmiconfig";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";

export default async () => {
  const stopDir = mkdtempSync(`${tmpdir()}/job`);
  mkdirSync(`${stopDir}/a`);
  writeFileSync(`${stopDir}/.tearc.yaml`, "cups: 2");
  writeFileSync(`${stopDir}/a/pot.config.mjs`, "export default { lid: true };");
  const found = await Promise.all(["tea", "pot"].map((name) => cosmiconfig(name, { stopDir }).search(`${stopDir}/a`)));
  return JSON.stringify(found.map(({ config }) => config));
};
