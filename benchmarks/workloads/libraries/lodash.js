// load: lodash/lodash.js
// Group, sort, clone, merge and compare records.
function run(seed) {
  var { times, order } = inputs(seed);
  var orders = times(400, function (i) { return order(i); }), copy = _.cloneDeep(orders);
  var regions = _(orders).reject({ status: "void" }).groupBy("region").mapValues(function (g) {
    return _.round(_.sumBy(_.flatMap(g, "items"), function (x) { return x.qty * x.price; }), 2);
  }).value();
  var top = _.orderBy(copy, ["items.length", "customer.email", "id"], ["desc", "asc", "asc"]).slice(0, 40).map(function (o) {
    return _.merge(_.pick(o, ["id", "customer.name"]), { customer: { slug: _.kebabCase(o.note) } });
  });
  var line = _.template("<%- customer.name %> #<%= id %>");
  return JSON.stringify([regions, top, _.map(top, line), _.isEqual(orders, copy), _.countBy(orders, "status"), _.uniqBy(_.flatMap(orders, "items"), "sku").length]);
}
