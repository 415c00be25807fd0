// load: typescript/lib/typescript.js
// Transpile a TypeScript module to ES2017 CommonJS.
function run(seed) {
  var { rnd, times, word, program } = inputs(seed);
  var src = times(3, function (i) {
    var a = word(), b = word();
    return "export enum Kind" + i + " { A = " + rnd(9) + ", B, C }\nexport interface Row" + i + "<T> { id: number; " + a + "_a?: T; kind: Kind" + i + " }\n" +
      "export class Store" + i + "<T extends object> {\n  private rows = new Map<number, Row" + i + "<T>>();\n  constructor(readonly " + b + "_b: string) {}\n" +
      "  async find(id: number): Promise<T | undefined> { return (await this.rows.get(id + " + rnd(99) + "))?." + a + "_a as T; }\n}";
  }).join("\n") + "\n" + program(3);
  return ts.transpileModule(src, { compilerOptions: { target: ts.ScriptTarget.ES2017, module: ts.ModuleKind.CommonJS, newLine: ts.NewLineKind.LineFeed } }).outputText;
}
