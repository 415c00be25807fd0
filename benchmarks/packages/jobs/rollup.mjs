import { rollup } from "@rollup/wasm-node";

export default async () => {
  const files = { a: 'import { cups } from "b"; export default cups * 2;', b: "export const cups = Date.now(), unused = 3;" };
  const bundle = await rollup({ input: "a", plugins: [{ resolveId: (id) => id, load: (id) => files[id] }] });
  return (await bundle.generate({ format: "cjs" })).output[0].code;
};
