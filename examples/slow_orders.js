// A script that keeps deoptimizing. To see why: jsengine profile examples/slow_orders.js -o report.html

const fromShop = (n) => ({ price: 100 + (n % 900), count: 1 + (n % 5) });
const fromPhone = (n) => ({ count: 1 + (n % 3), price: 250 + (n % 50) });
const fromImport = (n) => ({ price: `${n % 70}`, count: 2, source: "csv" });

function withExtras(item, n) {
  if (n % 3 === 0) item.gift = true;
  if (n % 5 === 0) item.coupon = "SPRING";
  return item;
}

function subtotal(items) {
  let sum = 0;
  for (const item of items) sum += item.price * item.count;
  return sum;
}

function tax(amount, rates, region) {
  let due = 0;
  for (let i = 0; i <= region; i++) due += amount * rates[i];
  return due / 100;
}

function makeOrder(n, makers) {
  const items = [];
  for (let i = 0; i < 24; i++) items.push(makers[i % makers.length](n + i));
  return items;
}

function checkout(n, { makers, rates, regions }) {
  const amount = subtotal(makeOrder(n, makers));
  return { id: n, total: amount + tax(amount, rates, n % regions) };
}

function runDay(day) {
  const receipts = [];
  for (let n = 0; n < 120_000; n++) receipts.push(checkout(n, day));
  return receipts;
}

// Each day brings data of a kind that the compiled code has not met.
const gifts = (n) => withExtras(fromShop(n), n);
const days = [
  { makers: [fromShop], rates: [100, 200], regions: 2 },
  { makers: [fromShop], rates: [7.5, 1.25], regions: 2 },
  { makers: [fromShop, fromPhone], rates: [7.5, 1.25], regions: 2 },
  { makers: [fromShop, fromPhone], rates: [7.5, 1.25], regions: 3 },
  { makers: [fromShop, fromPhone, gifts], rates: [7.5, 1.25], regions: 3 },
  { makers: [fromShop, fromPhone, gifts, fromImport], rates: [7.5, 1.25], regions: 3 },
];
console.log(days.map(runDay).flat().length, "orders");
