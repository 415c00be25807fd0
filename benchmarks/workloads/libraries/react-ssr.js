// load: react/umd/react.production.min.js react-dom/umd/react-dom-server-legacy.browser.production.min.js
// Server-render a component tree with hooks and context.
function run(seed) {
  var { times, word, order } = inputs(seed);
  var h = React.createElement, Theme = React.createContext("light");
  function Line(p) { return h("tr", null, h("td", null, p.sku), h("td", { style: { textAlign: "right", width: 40 } }, p.qty), h("td", null, p.price.toFixed(2))); }
  function Order(p) {
    var o = p.order, theme = React.useContext(Theme), open = React.useState(o.status !== "void")[0];
    var total = React.useMemo(function () { return o.items.reduce(function (s, x) { return s + x.qty * x.price; }, 0); }, [o]);
    return h("section", { className: theme + " " + o.status, "data-id": o.id },
      h("a", { href: "mailto:" + o.customer.email }, o.customer.name), h("input", { type: "checkbox", checked: o.customer.vip, readOnly: true }),
      open && h("table", null, h("tbody", null, o.items.map(function (x, i) { return h(Line, Object.assign({ key: i }, x)); }))),
      h("p", { title: o.note }, "Total: ", total.toFixed(2)));
  }
  return ReactDOMServer.renderToString(h(Theme.Provider, { value: word() }, times(150, function (i) { return h(Order, { key: i, order: order(i) }); })));
}
