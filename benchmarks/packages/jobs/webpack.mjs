import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { promisify } from "node:util";
import webpack from "webpack";

export default async () => {
  const context = mkdtempSync(`${tmpdir()}/job`);
  writeFileSync(`${context}/a.js`, 'import { cups } from "./b.js"; console.log(cups);');
  writeFileSync(`${context}/b.js`, "export const cups = 2, unused = 3;");
  const options = { mode: "production", context, entry: "./a.js", output: { path: context }, optimization: { minimize: false } };
  const { compilation } = await promisify(webpack)(options);
  return compilation.errors + readFileSync(`${context}/main.js`, "utf8");
};
