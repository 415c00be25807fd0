// load: mustache/mustache.js
// Render a logic-less template with a partial and a lambda.
function run(seed) {
  var { times, text, order } = inputs(seed);
  var tpl = "<h1>{{title}}</h1>{{#orders}}<div id='o{{id}}'>{{customer.name}} {{#customer.vip}}VIP{{/customer.vip}}" +
    "{{^customer.vip}}{{region}}{{/customer.vip}}<ul>{{#items}}{{>line}}{{/items}}</ul>{{note}}</div>\n{{/orders}}";
  return Mustache.render(tpl, { title: text(3), orders: times(500, function (i) { return order(i); }),
    total: function () { return (this.qty * this.price).toFixed(2); } }, { line: "<li>{{sku}} x{{qty}} = {{total}}</li>" });
}
