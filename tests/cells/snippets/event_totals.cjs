const { EventEmitter, once } = require("events");
const path = require("path");

class Ledger extends EventEmitter {
  totals = {};
  add(file, size) { const type = path.extname(file) || "(none)"; this.totals[type] = (this.totals[type] ?? 0) + size; this.emit("added", path.parse(file)); }
}
(async () => {
  const ledger = new Ledger();
  setImmediate(() => ["/data/a.csv", "/data/b.tar.gz", "README"].forEach((file, i) => ledger.add(file, i + 1)));
  console.log(await once(ledger, "added"));
  console.log(ledger.totals);
})();
