import { SourceMapConsumer, SourceMapGenerator } from "source-map";

export default async () => {
  const map = new SourceMapGenerator({ file: "min.js" });
  map.addMapping({ source: "tea.js", name: "brew", original: { line: 7, column: 2 }, generated: { line: 1, column: 40 } });
  return JSON.stringify(await SourceMapConsumer.with(`${map}`, null, (read) => read.originalPositionFor({ line: 1, column: 42 })));
};
