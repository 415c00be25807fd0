const order = { id: 1, customer: null, items: undefined, total: "12" };
const frozen = Object.freeze({ a: 1 });
const attempts = [
  () => order.customer.name, () => order.items.map((x) => x), () => order.total.toFixed(2), () => { const { x } = order.items; },
  () => [...order], () => missing + 1, () => [].reduce((a, b) => a + b), () => new Array(-1), () => 1n + 1, () => BigInt(1.5),
  () => new Date("nope").toISOString(), () => (1).toFixed(101), () => Object.entries(null), () => "x".repeat(-1),
  () => { "use strict"; frozen.a = 2; }, () => { for (const x of order.items); }, () => new Map([1]), () => decodeURIComponent("%"),
  () => new URL("nope"), () => order.customer.name = 1, () => [1].map(), () => new Intl.NumberFormat("en", { style: "currency" }),
  () => new RegExp("(a"), () => JSON.stringify({ n: 1n }), () => "a".replaceAll(/a/, ""), () => "x" in order.total, () => new order.id(),
];
for (const attempt of attempts) try { attempt(); } catch (error) { console.log(String(error)); }
