// Loaded before every bundle, for engines that lack these two globals.
globalThis.self ??= globalThis;
globalThis.console ??= { log() {}, warn() {}, error() {} };

// Generators of the drivers' inputs. What they make depends on the seed and on the order of calls alone.
function inputs(seed) {
  var state = (Math.imul(seed | 0, 2654435761) ^ 0x9e3779b9) | 0;
  function rnd(n) { // mulberry32, integer in [0, n)
    state = (state + 0x6d2b79f5) | 0;
    var t = Math.imul(state ^ (state >>> 15), 1 | state);
    t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
    return ((t ^ (t >>> 14)) >>> 0) % n;
  }
  function pick(a) { return a[rnd(a.length)]; }
  function times(n, f) { var a = []; for (var i = 0; i < n; i++) a.push(f(i)); return a; }
  var WORDS = ("account balance cache server client request response engine module value index query " +
    "stream buffer render layout window policy report invoice customer product shipping payment network " +
    "storage running tested quickly connection the of and with for from").split(" ");
  function word() { return WORDS[rnd(WORDS.length)]; }
  function text(n) {
    var a = [];
    for (var i = 0; i < n; i++) a.push(rnd(40) ? word() : pick(["caf\u00e9", "\u6570\u636e", "R&D", "<5%", "\ud83d\ude80", "it's"]));
    return a.join(" ");
  }
  function order(i) {
    return { id: i, customer: { name: text(2), email: word() + rnd(99) + "@example.com", vip: rnd(4) === 0 },
      region: pick(["north", "south", "east", "west"]), status: pick(["new", "paid", "shipped", "void"]), note: text(6),
      items: times(1 + rnd(4), function () { return { sku: word() + "-" + rnd(50), qty: 1 + rnd(9), price: (100 + rnd(9900)) / 100 }; }) };
  }
  function program(n) {
    function expr(d) {
      if (d === 0) return pick(["total", "item.qty", "limit", "opts." + word(), String(rnd(100))]);
      return pick(["(", "Math.abs("]) + expr(d - 1) + " " + pick(["+", "-", "*", "%", "&", "||"]) + " " + expr(rnd(d)) + ")";
    }
    return times(n, function (i) {
      var name = word() + "_" + i;
      return [
        "function " + name + "(items, opts = {}) {\n  const { limit = " + rnd(50) + ", ...rest } = opts;\n  let total = 0;\n" +
          "  for (const item of items) {\n    if (" + expr(1) + " > limit) { total += " + expr(2) + "; } else { continue; }\n  }\n" +
          "  return { total, label: `" + word() + " ${total}`, ...rest };\n}",
        "class C" + name + " extends Base {\n  constructor(opts) { super(opts); this.limit = opts?.limit ?? " + rnd(9) + "; }\n" +
          "  get size() { return this.items.filter((x) => /^" + word() + "-\\d+$/i.test(x.sku)).length; }\n" +
          "  apply(item, total, opts) { const limit = this.limit; return " + expr(2) + "; }\n}",
        "// " + word() + " " + word() + "\nconst " + name + " = async (id, opts) => {\n  try {\n    const [item, total, limit] = await load('/" + word() + "/' + id);\n" +
          "    switch (item.kind) { case '" + word() + "': return " + expr(2) + "; default: return null; }\n" +
          "  } catch (err) { throw new Error('" + word() + " failed: ' + err.message); }\n};"
      ][i % 3];
    }).join("\n");
  }
  return { rnd, pick, times, word, text, order, program };
}
