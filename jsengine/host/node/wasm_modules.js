// Importing a .wasm file, by way of an ES module that imports what it needs.
// https://github.com/WebAssembly/esm-integration
"use strict";
() => {
  const compiled = new Map();

  function sourceFor(name, bytes) {
    const module = new WebAssembly.Module(bytes);
    compiled.set(name, module);
    const specifiers = [...new Set(WebAssembly.Module.imports(module).map((each) => JSON.stringify(each.module)))];
    const exported = WebAssembly.Module.exports(module).map((each) => [JSON.stringify(each.name), each.kind]);
    return [
      ...specifiers.map((specifier, index) => `import * as imported${index} from ${specifier};`),
      `const made = import.meta.instantiate({${specifiers.map((each, index) => `[${each}]: imported${index}`)}});`,
      ...exported.map(([key, kind], index) =>
        `const value${index} = made[${key}]${kind === "global" ? ".value" : ""}; export { value${index} as ${key} };`),
    ].join("\n");
  }

  const instantiatorFor = (name) => (imports) => new WebAssembly.Instance(compiled.get(name), imports).exports;

  return { sourceFor, instantiatorFor };
};
