// Array callbacks, Map and Set.
bench("pipeline", () => {
  const numbers = range(20000, scrambled);
  return () => numbers.map((n) => n * 3 + 1).filter((n) => n % 2 === 0).map((n) => n / 4).reduce((sum, n) => sum + n, 0);
});

bench("report", () => {
  const orders = range(3000, (id) => ({
    id,
    customer: WORDS[scrambled(id) % WORDS.length],
    lines: range(1 + (id % 4), (line) => ({ price: (scrambled(id + line) % 5000) / 100, quantity: 1 + line })),
    coupon: id % 5 ? undefined : { rate: 0.1 },
  }));
  return () => {
    const totals = orders
      .filter((order) => order.lines.some(({ price }) => price > 10))
      .map(({ customer, lines, coupon }) => ({
        customer,
        total: lines.reduce((sum, { price, quantity }) => sum + price * quantity, 0) * (1 - (coupon?.rate ?? 0)),
      }))
      .reduce((groups, { customer, total }) => ((groups[customer] = (groups[customer] ?? 0) + total), groups), {});
    return Object.entries(totals).sort(([, a], [, b]) => b - a).map(([name, total]) => `${name}:${total.toFixed(2)}`).join();
  };
});

bench("matrices", () => {
  const make = (size, seed) => range(size, (row) => range(size, (column) => (scrambled(seed + row * size + column) % 200) / 8));
  const transpose = (matrix) => matrix[0].map((_, column) => matrix.map((row) => row[column]));
  const dot = (left, right) => left.reduce((sum, value, index) => sum + value * right[index], 0);
  const multiply = (left, right) => {
    const columns = transpose(right);
    return left.map((row) => columns.map((column) => dot(row, column)));
  };
  const a = make(48, 1), b = make(48, 2);
  return () => {
    let trace = 0;
    multiply(a, b).forEach((row, index) => (trace += row[index]));
    return trace;
  };
});

bench("sort-records", () => {
  const people = range(3000, (id) => ({ name: WORDS[scrambled(id) % WORDS.length], age: scrambled(id + 7) % 80, id }));
  const by = (pick) => (a, b) => (pick(a) < pick(b) ? -1 : pick(a) > pick(b) ? 1 : 0);
  const byName = by((person) => person.name);
  return () => [...people].sort((a, b) => a.age - b.age || byName(a, b)).findIndex(({ id }) => id === 1234);
});

bench("word-count", () => {
  const list = words(20000);
  return () => {
    const counts = new Map();
    for (const word of list) counts.set(word, (counts.get(word) ?? 0) + 1);
    let best = ["", 0];
    for (const [word, count] of counts) if (count > best[1]) best = [word, count];
    return best.join();
  };
});

bench("graph-search", () => {
  const edges = new Map(range(4000, (node) => [node, new Set(range(4, (edge) => scrambled(node * 4 + edge) % 4000))]));
  return () => {
    const distances = new Map([[0, 0]]), seen = new Set([0]), queue = [0];
    for (const node of queue) {
      for (const next of edges.get(node)) {
        if (seen.has(next)) continue;
        seen.add(next);
        distances.set(next, distances.get(node) + 1);
        queue.push(next);
      }
    }
    return Math.max(...distances.values()) + seen.size;
  };
});

bench("lru-cache", () => {
  class Cache {
    #entries = new Map();
    constructor(limit) { this.limit = limit; }
    fetch(key, compute) {
      let value = this.#entries.get(key);
      if (value === undefined) value = compute(key);
      else this.#entries.delete(key);
      this.#entries.set(key, value);
      if (this.#entries.size > this.limit) this.#entries.delete(this.#entries.keys().next().value);
      return value;
    }
  }
  return () => {
    const cache = new Cache(100);
    let sum = 0;
    for (let n = 0; n < 10000; n++) sum += cache.fetch(scrambled(n) % 130, (key) => key * key);
    return sum;
  };
});
