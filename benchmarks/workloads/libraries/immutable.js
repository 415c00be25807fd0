// load: immutable/dist/immutable.js
// Run a reducer over persistent maps and lists.
function run(seed) {
  var { rnd, pick, times, word, order } = inputs(seed);
  var I = Immutable, first = I.fromJS({ orders: times(150, function (i) { return order(i); }), stock: {} }), s = first;
  for (var i = 0; i < 800; i++) {
    s = rnd(2) ? s.setIn(["orders", rnd(150), "status"], pick(["paid", "shipped"])) : s.updateIn(["stock", word() + rnd(9)], 0, function (n) { return n + 1; });
  }
  var groups = s.get("orders").groupBy(function (o) { return o.get("status"); }).map(function (g) { return g.size; });
  return JSON.stringify([I.is(first, s), groups, s.get("stock").sortBy(function (v, k) { return k; }), s.get("orders").take(5)]);
}
