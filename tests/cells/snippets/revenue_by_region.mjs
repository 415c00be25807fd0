const sales = [
  { region: "North", product: "Widget", units: 120, price: 9.99 },
  { region: "South", product: "Gadget", units: 75, price: 24.5 },
  { region: "North", product: "Gadget", units: 30, price: 24.5 },
  { region: "East", product: "Widget", units: 2000, price: 8.75 },
];
const usd = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const byRegion = Object.groupBy(sales, ({ region }) => region);
console.table(Object.entries(byRegion).map(([region, rows]) => ({
  region, orders: rows.length, revenue: usd.format(rows.reduce((sum, r) => sum + r.units * r.price, 0)),
})));
console.log(byRegion);
