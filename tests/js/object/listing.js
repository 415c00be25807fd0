const symbol = Symbol();
const mixed = { b: 1, 2: "two", [symbol]: 0, a: 2, 1: "one" };
Object.defineProperty(mixed, "hidden", { value: 3 });
assertEqual(Object.keys(mixed), ["1", "2", "b", "a"]);
assertEqual(Object.values(mixed), ["one", "two", 1, 2]);
assertEqual(Reflect.ownKeys(mixed), ["1", "2", "b", "a", "hidden", symbol]);
assertEqual(Object.getOwnPropertySymbols(mixed), [symbol]);
assertEqual(Object.entries("ab"), [["0", "a"], ["1", "b"]]);

// The list is the caller's own, though shapes cache their keys.
Object.keys({ x: 1 }).fill("spoiled");
assertEqual(Object.keys({ x: 1 }), ["x"]);

class Secretive {
  #secret = 1;
  open = 2;
}
assertEqual(Object.entries(new Secretive()), [["open", 2]]);
assertEqual(Object.assign({}, new Secretive()), { open: 2 });

assertEqual(Object.values({ get first() { return delete this.second; }, second: 2 }), [true]);
assertEqual(Object.fromEntries([["a", 1], [2, 3], ["a", 4]]), { 2: 3, a: 4 });

const groups = Object.groupBy([1, 2, 3], (n) => (n % 2 ? "odd" : "__proto__"));
assertEqual(Object.entries(groups), [["odd", [1, 3]], ["__proto__", [2]]]);
assertEqual(Object.getPrototypeOf(groups), null);
