// load: @jridgewell/source-map/dist/source-map.umd.js terser/dist/bundle.min.js
// Compress and mangle JavaScript.
function run(seed) {
  var { program } = inputs(seed);
  return Terser.minify_sync(program(9), { compress: true, mangle: true, ecma: 2020 }).code;
}
