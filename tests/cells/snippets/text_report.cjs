const util = require("util");
const rows = [["Tea", 3, 4.5], ["Crème brûlée", 12, 7.25]];
process.stdout.write("Item".padEnd(14) + "Qty".padStart(4));
process.stdout.write("Total".padStart(9) + "\n");
console.log("─".repeat(27));
for (const [name, qty, price] of rows) console.log(name.padEnd(14) + String(qty).padStart(4) + (qty * price).toFixed(2).padStart(9));
console.log(util.inspect({ rows }, { depth: 0 }), util.format("%s: %d", "rows", rows.length), util.isDeepStrictEqual(rows, structuredClone(rows)));
for (let i = 0; i < 3; i++) process.stdout.write(".");
