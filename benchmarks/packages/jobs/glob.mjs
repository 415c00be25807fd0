import { glob, globSync } from "glob";
import { fileURLToPath } from "node:url";

export default async () => {
  const cwd = fileURLToPath(new URL(".", import.meta.resolve("semver/package.json")));
  return JSON.stringify([(await glob("**/*.js", { cwd, ignore: "functions/**" })).sort(), globSync("{bin,classes}/", { cwd }).sort()]);
};
