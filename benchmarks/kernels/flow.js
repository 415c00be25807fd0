// Generators, iterators and async functions.
bench("lazy-sequences", () => {
  function* naturals() { for (let n = 1; ; n++) yield n; }
  function* map(items, change) { for (const item of items) yield change(item); }
  function* filter(items, test) { for (const item of items) if (test(item)) yield item; }
  function* take(items, count) {
    for (const item of items) {
      if (count-- === 0) return;
      yield item;
    }
  }
  return () => {
    let sum = 0;
    for (const n of take(filter(map(naturals(), (n) => (n * 7) % 1001), (n) => n % 3 === 0), 5000)) sum += n;
    return sum;
  };
});

bench("tree-walk", () => {
  class Tree {
    left = null;
    right = null;
    constructor(key) { this.key = key; }
    insert(key) {
      const side = key < this.key ? "left" : "right";
      if (this[side]) this[side].insert(key);
      else this[side] = new Tree(key);
    }
    *[Symbol.iterator]() {
      if (this.left) yield* this.left;
      yield this.key;
      if (this.right) yield* this.right;
    }
  }
  const steps = (count) => ({
    [Symbol.iterator]() {
      let done = 0;
      return { next: () => (done < count ? { value: done++, done: false } : { value: undefined, done: true }) };
    },
  });
  return () => {
    const tree = new Tree(500000);
    for (const step of steps(1500)) tree.insert(scrambled(step));
    let hash = 0;
    for (const key of tree) hash = (hash * 31 + key) | 0;
    return hash;
  };
});

bench("async-tasks", () => {
  const load = async (id) => {
    if (id % 97 === 0) throw new RangeError(`no record ${id}`);
    return { id, size: scrambled(id) % 100 };
  };
  async function measure(ids) {
    let total = 0;
    for (const id of ids) {
      try {
        const { size } = await load(id);
        total += size;
      } catch {
        total -= 1;
      }
    }
    return total;
  }
  const batches = range(100, (batch) => range(50, (n) => batch * 50 + n));
  return async () => (await Promise.all(batches.map(measure))).reduce((a, b) => a + b);
});
