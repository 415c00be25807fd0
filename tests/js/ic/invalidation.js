// Each site is warmed, then what it cached is changed.
function warm(action, expected) {
  for (let i = 0; i < 30; i++) assertEqual(action(), expected);
}

const top = { value: "top" };
const middle = Object.create(top);
const leaf = Object.create(middle);
const read = () => leaf.value;
warm(read, "top");
top.value = "changed";
warm(read, "changed");
top.value = "again";
warm(read, "again");
middle.value = "shadow";
warm(read, "shadow");
delete middle.value;
warm(read, "again");
Object.defineProperty(top, "value", { get: () => "getter", configurable: true });
warm(read, "getter");
Object.defineProperty(top, "value", { get: () => "other getter" });
warm(read, "other getter");
Object.setPrototypeOf(middle, null);
warm(read, undefined);
Object.setPrototypeOf(middle, new Proxy({}, { get: () => "proxy" }));
warm(read, "proxy");

class Target {}
const add = () => {
  const target = new Target();
  target.field = 1;
  return Object.keys(target).length;
};
warm(add, 1);
Object.defineProperty(Target.prototype, "field", { set() {}, configurable: true });
warm(add, 0);
Object.defineProperty(Target.prototype, "field", { value: 0, writable: true });
warm(add, 1);
Object.freeze(Target.prototype);
warm(add, 0);

const dictionary = { a: 1, b: 2, c: 3 };
delete dictionary.a;
const lookup = () => [dictionary.b, dictionary.d];
warm(lookup, [2, undefined]);
dictionary.d = 4;
warm(lookup, [2, 4]);
delete dictionary.b;
warm(lookup, [undefined, 4]);

const shapes = Array.from({ length: 9 }, (_, i) => ({ ["pad" + i]: 0, x: i }));
warm(() => shapes.map((shape) => shape.x), [0, 1, 2, 3, 4, 5, 6, 7, 8]);

const shout = () => "a".toUpperCase();
warm(shout, "A");
String.prototype.toUpperCase = () => "patched";
warm(shout, "patched");

globalThis.setting = 1;
const global = () => (typeof setting === "undefined" ? "gone" : setting);
warm(global, 1);
globalThis.setting = 2;
warm(global, 2);
delete globalThis.setting;
warm(global, "gone");
Object.defineProperty(globalThis, "setting", { get: () => 3 });
warm(global, 3);
