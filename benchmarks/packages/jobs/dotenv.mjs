import dotenv from "dotenv";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";

export default async () => {
  const path = `${mkdtempSync(`${tmpdir()}/job`)}/.env`;
  writeFileSync(path, 'TEA=green # best\r\nPOEM="one\\ntwo"\n');
  return JSON.stringify([dotenv.config({ path, quiet: true }).parsed, process.env.TEA]);
};
