// load: acorn/dist/acorn.js
// Parse JavaScript to an ESTree and serialise it.
function run(seed) {
  var { program } = inputs(seed);
  var ast = acorn.parse(program(60), { ecmaVersion: 2022 });
  return JSON.stringify(ast, function (k, v) { return v instanceof RegExp ? String(v) : v; });
}
