// load: handlebars/dist/handlebars.js
// Compile a template with helpers and a partial, then render it.
function run(seed) {
  var { times, word, text, order } = inputs(seed);
  var hb = Handlebars.create();
  hb.registerHelper("money", function (q, p) { return (q * p).toFixed(2); });
  hb.registerPartial("line", "<tr><td>{{@index}}</td><td>{{sku}}</td><td>{{money qty price}}</td></tr>");
  var tpl = hb.compile("<h1>" + word() + " {{title}}</h1>{{#each orders}}<section id='o{{id}}' class='{{status}}'>" +
    "{{#with customer}}<a href='mailto:{{email}}'>{{name}}</a>{{#if vip}} VIP{{else}} {{../region}}{{/if}}{{/with}}" +
    "<table>{{#each items}}{{> line}}{{/each}}</table><p>{{note}}</p>{{#unless @last}}<hr>{{/unless}}</section>\n{{/each}}");
  return tpl({ title: text(3), orders: times(250, function (i) { return order(i); }) });
}
