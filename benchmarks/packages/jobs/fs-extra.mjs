import fs from "fs-extra";
import { tmpdir } from "node:os";

export default async () => {
  const folder = await fs.mkdtemp(`${tmpdir()}/job`);
  await fs.outputJson(`${folder}/a/b/pot.json`, { cups: 2 });
  await fs.copy(`${folder}/a`, `${folder}/c`, { preserveTimestamps: true });
  await fs.move(`${folder}/c/b`, `${folder}/d`);
  fs.emptyDirSync(`${folder}/a`);
  const found = [await fs.readJson(`${folder}/d/pot.json`), (await fs.readdir(folder, { recursive: true })).sort()];
  await fs.remove(folder);
  return JSON.stringify([found, await fs.pathExists(folder)]);
};
