import glob from "fast-glob";
import { fileURLToPath } from "node:url";

export default async () => {
  const cwd = fileURLToPath(new URL(".", import.meta.resolve("semver/package.json")));
  const sized = (await glob("ranges/*", { cwd, stats: true })).map(({ path, stats }) => `${path} ${stats.size}`);
  return JSON.stringify([sized.sort(), (await glob.stream("**/c*.js", { cwd }).toArray()).sort()]);
};
