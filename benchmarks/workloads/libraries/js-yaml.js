// load: js-yaml/dist/js-yaml.js
// Dump records to YAML and load them back.
function run(seed) {
  var { rnd, times, word, order } = inputs(seed);
  var doc = jsyaml.dump({ version: seed, orders: times(120, function (i) { return order(i); }) }, { lineWidth: 60 });
  doc += "base: &base {retries: " + rnd(9) + ", hosts: [a, b]}\nprod:\n  <<: *base\n  script: |\n    echo " + word() + "\n    exit 0\n";
  return doc + JSON.stringify(jsyaml.load(doc));
}
