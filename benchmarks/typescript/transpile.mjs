// Writes what `tsc` makes of each TypeScript file named on standard input beside it, as NAME.tsc.mjs.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const ts = createRequire(`${process.cwd()}/`)("typescript");
const compilerOptions = { target: "esnext", module: "esnext", newLine: "lf" };

// Whether it has code of its own to write, and not only types to remove.
function isLowered(node) {
  if (node.modifiers?.some((modifier) => modifier.kind === ts.SyntaxKind.DeclareKeyword)) return false;
  if (ts.isModuleDeclaration(node)) return ts.isInstantiatedModule(node, true);
  if (ts.isEnumDeclaration(node) || ts.isImportEqualsDeclaration(node)) return true;
  return (ts.isParameter(node) && node.modifiers?.length > 0) || ts.forEachChild(node, isLowered);
}

for (const fileName of readFileSync(0, "utf8").split("\n")) {
  let mark;
  const before = [() => (file) => ((mark = isLowered(file) ? "// lowered\n" : ""), file)];
  const options = { compilerOptions, fileName, transformers: { before } };
  const { outputText } = ts.transpileModule(readFileSync(fileName, "utf8"), options);
  writeFileSync(fileName.replace(/\.ts$/, ".tsc.mjs"), outputText + mark);
}
