class MinHeap {
  #items = [];
  static from(items) { const heap = new this(); items.forEach((item) => heap.push(item)); return heap; }
  get size() { return this.#items.length; }
  push(item) { this.#items.splice(this.#items.findLastIndex((other) => other[0] <= item[0]) + 1, 0, item); }
  pop() { return this.#items.shift(); }
}
const graph = { A: { B: 4, C: 2 }, B: { D: 5 }, C: { B: 1, D: 8 }, D: {}, E: {} };
const distance = Object.fromEntries(Object.keys(graph).map((node) => [node, Infinity]));
for (const heap = MinHeap.from([[0, "A"]]); heap.size; ) {
  const [d, node] = heap.pop();
  if (d >= distance[node]) continue;
  distance[node] = d;
  for (const [next, weight] of Object.entries(graph[node])) heap.push([d + weight, next]);
}
console.log(distance, new MinHeap(), MinHeap);
