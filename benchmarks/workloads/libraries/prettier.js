// load: prettier/standalone.js prettier/parser-babel.js
// Format JavaScript source.
function run(seed) {
  var { program } = inputs(seed);
  return prettier.format(program(9), { parser: "babel", plugins: prettierPlugins, printWidth: 70 });
}
