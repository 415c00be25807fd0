// load: @viz-js/viz/lib/viz-standalone.js
var viz;
async function start() {
  viz = await Viz.instance();
  return viz.renderString("digraph { a -> b }", { format: "plain" });
}
function run(seed) {
  const g = inputs(seed);
  return viz.renderString(`digraph { ${g.times(50, () => `${g.word()} -> ${g.word()}`).join("; ")} }`, { format: "svg" });
}
