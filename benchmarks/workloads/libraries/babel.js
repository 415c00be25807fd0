// load: @babel/standalone/babel.min.js
// Compile modern JS and JSX to ES5.
function run(seed) {
  var { word, program } = inputs(seed);
  var src = program(1) + "\nconst View = ({ rows }) => <ul className='" + word() + "'>{rows.map((r) => <li key={r.id}>{r." + word() + "}</li>)}</ul>;";
  return Babel.transform(src, { presets: ["env", "react"] }).code;
}
