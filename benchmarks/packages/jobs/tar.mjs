import { mkdirSync, mkdtempSync, readFileSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { fileURLToPath } from "node:url";
import * as tar from "tar";

export default async () => {
  const [folder, cwd] = [mkdtempSync(`${tmpdir()}/job`), fileURLToPath(new URL(".", import.meta.resolve("semver/package.json")))];
  await tar.create({ file: `${folder}/a.tgz`, gzip: true, cwd }, ["classes"]);
  mkdirSync(`${folder}/out`);
  await tar.extract({ file: `${folder}/a.tgz`, cwd: `${folder}/out`, preserveOwner: false });
  return readdirSync(`${folder}/out/classes`).map((name) => `${name} ${readFileSync(`${folder}/out/classes/${name}`).length}`).join();
};
