import { createJiti } from "jiti";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";

export default async () => {
  const folder = mkdtempSync(`${tmpdir()}/job`);
  writeFileSync(`${folder}/a.ts`, 'import { basename } from "node:path"; enum Tea { Green } export const tea: string = Tea[0] + basename(import.meta.url);');
  return (await createJiti(`${folder}/`, { fsCache: false }).import("./a.ts")).tea;
};
