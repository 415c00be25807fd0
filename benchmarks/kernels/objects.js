// Classes and closures.
bench("vectors", () => {
  class Vector {
    constructor(x, y, z) { this.x = x; this.y = y; this.z = z; }
    add(other) { return new Vector(this.x + other.x, this.y + other.y, this.z + other.z); }
    scale(factor) { return new Vector(this.x * factor, this.y * factor, this.z * factor); }
    get length() { return Math.sqrt(this.x ** 2 + this.y ** 2 + this.z ** 2); }
  }
  const gravity = new Vector(0, -9.81, 0);
  return () => {
    const particles = range(200, (n) => ({ position: new Vector(n, 50, 0), velocity: new Vector(1.5, n / 7, -0.5) }));
    for (let step = 0; step < 100; step++) {
      for (const particle of particles) {
        particle.velocity = particle.velocity.add(gravity.scale(0.01));
        particle.position = particle.position.add(particle.velocity.scale(0.01));
      }
    }
    return particles.reduce((sum, { position }) => sum + position.length, 0);
  };
});

bench("syntax-tree", () => {
  class Expression { depth() { return 1; } }
  class Literal extends Expression {
    constructor(value) { super(); this.value = value; }
    evaluate() { return this.value; }
  }
  class Variable extends Expression {
    constructor(name) { super(); this.name = name; }
    evaluate(scope) { return scope[this.name]; }
  }
  class Binary extends Expression {
    constructor(operator, left, right) { super(); this.operator = operator; this.left = left; this.right = right; }
    depth() { return super.depth() + Math.max(this.left.depth(), this.right.depth()); }
    evaluate(scope) {
      const left = this.left.evaluate(scope), right = this.right.evaluate(scope);
      switch (this.operator) {
        case "+": return left + right;
        case "-": return left - right;
        default: return (left * right) % 1000;
      }
    }
  }
  const grow = (depth, seed) =>
    depth === 0
      ? seed % 3 ? new Literal(seed % 10) : new Variable(seed % 2 ? "x" : "y")
      : new Binary("+-*"[seed % 3], grow(depth - 1, scrambled(seed)), grow(depth - 1, scrambled(seed + 1)));
  return () => {
    const tree = grow(10, 1);
    let total = tree.depth();
    for (let x = 0; x < 20; x++) total += tree.evaluate({ x, y: x + 1 });
    return total;
  };
});

bench("priority-queue", () => {
  class Heap {
    #items = [];
    #compare;
    constructor(compare) { this.#compare = compare; }
    get size() { return this.#items.length; }
    #swap(a, b) { [this.#items[a], this.#items[b]] = [this.#items[b], this.#items[a]]; }
    push(item) {
      let index = this.#items.push(item) - 1;
      while (index > 0 && this.#compare(this.#items[index], this.#items[(index - 1) >> 1]) < 0) {
        this.#swap(index, (index - 1) >> 1);
        index = (index - 1) >> 1;
      }
    }
    pop() {
      this.#swap(0, this.size - 1);
      const top = this.#items.pop();
      for (let index = 0, least = 0; ; index = least) {
        for (const child of [2 * index + 1, 2 * index + 2]) {
          if (child < this.size && this.#compare(this.#items[child], this.#items[least]) < 0) least = child;
        }
        if (least === index) return top;
        this.#swap(index, least);
      }
    }
  }
  return () => {
    const heap = new Heap((a, b) => a.priority - b.priority);
    for (let id = 0; id < 3000; id++) heap.push({ id, priority: scrambled(id) });
    let hash = 0;
    while (heap.size) hash = (hash * 31 + heap.pop().id) | 0;
    return hash;
  };
});

bench("combinators", () => {
  const character = (test) => (text, at) => (at < text.length && test(text[at]) ? { value: text[at], at: at + 1 } : null);
  const exactly = (wanted) => character((found) => found === wanted);
  const either = (...parsers) => (text, at) => {
    for (const parser of parsers) {
      const result = parser(text, at);
      if (result) return result;
    }
    return null;
  };
  const sequence = (...parsers) => (text, at) => {
    const value = [];
    for (const parser of parsers) {
      const result = parser(text, at);
      if (!result) return null;
      value.push(result.value);
      at = result.at;
    }
    return { value, at };
  };
  const many = (parser) => (text, at) => {
    const value = [];
    for (let result; (result = parser(text, at)); at = result.at) value.push(result.value);
    return { value, at };
  };
  const apply = (parser, change) => (text, at) => {
    const result = parser(text, at);
    return result && { ...result, value: change(result.value) };
  };
  const digit = character((found) => found >= "0" && found <= "9");
  const number = apply(sequence(digit, many(digit)), ([first, rest]) => Number(first + rest.join("")));
  const term = either(number, apply(sequence(exactly("("), (text, at) => sum(text, at), exactly(")")), ([, inner]) => inner));
  const sum = apply(sequence(term, many(sequence(exactly("+"), term))), ([first, rest]) => rest.reduce((a, [, b]) => a + b, first));
  const text = range(800, (n) => (n % 4 ? scrambled(n) % 1000 : `(${n}+(1+${n % 7}))`)).join("+");
  return () => sum(text, 0).value;
});

bench("event-emitter", () => {
  class Emitter {
    listeners = new Map();
    on(name, listener) {
      if (!this.listeners.has(name)) this.listeners.set(name, []);
      this.listeners.get(name).push(listener);
      return this;
    }
    emit(name, ...values) { this.listeners.get(name)?.forEach((listener) => listener(...values)); }
  }
  return () => {
    let clicks = 0, distance = 0, text = 0;
    const emitter = new Emitter()
      .on("click", () => clicks++)
      .on("move", (x, y) => (distance += Math.abs(x - y)))
      .on("move", (x) => (distance += x & 1))
      .on("key", ({ key, shift = false }) => (text += key.length + shift));
    for (let n = 0; n < 10000; n++) {
      emitter.emit("move", n, scrambled(n) % 500);
      if (n % 3 === 0) emitter.emit("click");
      if (n % 5 === 0) emitter.emit("key", { key: "Enter" });
      if (n % 50 === 0) emitter.emit("scroll", n);
    }
    return clicks + distance + text;
  };
});

bench("reducer", () => {
  const reduce = (state, action) => {
    switch (action.type) {
      case "add": return { ...state, todos: [...state.todos, { id: state.nextId, done: false }], nextId: state.nextId + 1 };
      case "toggle": return { ...state, todos: state.todos.map((todo) => (todo.id === action.id ? { ...todo, done: !todo.done } : todo)) };
      case "clear": return { ...state, todos: state.todos.filter(({ done }) => !done).slice(-30) };
      default: return state;
    }
  };
  const actions = range(4000, (n) => ({ type: n % 40 === 39 ? "clear" : n % 2 ? "toggle" : "add", id: (n >> 1) - (n % 7) }));
  return () => actions.reduce(reduce, { todos: [], nextId: 0, filter: "all" }).todos.length;
});
