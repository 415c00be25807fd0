abstract class Store<K, V> implements Iterable<[K, V]> {
  protected readonly entries = new Map<K, V>();
  abstract get(key: K): V | undefined;
  *[Symbol.iterator](): Iterator<[K, V]> { yield* this.entries; }
}
class LruCache<K, V> extends Store<K, V> {
  private capacity: number;
  constructor(capacity: number) { super(); this.capacity = capacity; }
  override get(key: K): V | undefined {
    const value = this.entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }
  public set(key: K, value: V): this {
    this.entries.delete(key);
    if (this.entries.set(key, value).size > this.capacity) this.entries.delete(this.entries.keys().next().value!);
    return this;
  }
}
const cache = new LruCache<string, number>(2).set("a", 1).set("b", 2);
cache.get("a");
console.log(cache.set("c", 3), [...cache]);
