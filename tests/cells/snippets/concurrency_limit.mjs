async function mapLimit(items, limit, fn) {
  const results = [], queue = items.entries();
  await Promise.all(Array.from({ length: limit }, async () => { for (const [i, item] of queue) results[i] = await fn(item); }));
  return results;
}
console.log(await mapLimit([3, 1, 2, 5], 2, (n) => new Promise((r) => setTimeout(r, n, n * n))));
console.log(await Promise.allSettled([Promise.resolve(1), Promise.reject("no"), Promise.try(() => 3)]));
await Promise.any([Promise.reject(1), Promise.reject(2)]).catch((e) => console.log(e.name, e.message, e.errors));
const { promise, resolve } = Promise.withResolvers();
console.log(promise); resolve({ done: true }); console.log(promise);
