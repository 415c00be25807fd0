// Fields, private names, `super` and the checks of derived constructors.
const order = [];
const key = name => (order.push(name), name);
class Base {
  [key("first")] = order.push("field");
  static [key("second")] = this.name;
  static { order.push("block"); }
  constructor(value = order.push("parameter")) { this.target = new.target; }
  get label() { return "base of " + this.own; }
  set label(value) { this.stored = value; }
  static make() { return new this(); }
}
new Base();
assertEqual(order, ["first", "second", "block", "field", "parameter"]);
assertEqual(Base.second, "Base");

class Derived extends Base {
  own = "derived";
  #count = 0;
  static #instances = 0;
  constructor() {
    const initialize = () => super();
    assertThrows(ReferenceError, () => this);
    initialize();
    assertThrows(ReferenceError, initialize);
    Derived.#register();
  }
  static #register() { this.#instances++; }
  static get instances() { return this.#instances; }
  get #double() { return this.#count * 2; }
  set #double(value) { this.#count = value / 2; }
  #step() { return this.#double += 2; }
  step() { return this.#step(); }
  overwrite() { this.#step = null; }
  static has(value) { return [#count in value, #step in value, #register in value]; }
  get label() { super["label"] += "!"; return super.label; }
}
const derived = Derived.make();
assert(derived.target === Derived);
assertEqual([derived.step(), derived.step(), Derived.instances], [2, 4, 1]);
assertEqual([derived.label, derived.stored], ["base of derived", "base of derived!"]);
assertEqual([derived, Derived].map(Derived.has), [[true, true, false], [false, false, true]]);
assertThrows(TypeError, () => derived.step.call({}));
assertThrows(TypeError, () => derived.overwrite());
assertThrows(TypeError, () => class extends Derived {}.instances);
assertThrows(TypeError, () => Base());

assertThrows(TypeError, () => new class extends Base { constructor() { try { return 1; } catch {} } });
assertThrows(ReferenceError, () => new class extends Base { constructor() {} });
assertEqual(new class extends Base { constructor() { return [1]; } }, [1]);
assertEqual(new class extends Array {}(1, 2).length, 2);
assertThrows(TypeError, () => class extends (() => {}) {});
assertThrows(ReferenceError, () => class Self extends Self {});

const symbol = Symbol("tag");
const named = { plain() {}, [symbol]: () => {}, 1: class {}, get [symbol.description]() {}, own: class { static name = 1; } };
assertEqual([named.plain.name, named[symbol].name, named[1].name, named.own.name], ["plain", "[tag]", "1", 1]);
assertEqual(Object.getOwnPropertyDescriptor(named, "tag").get.name, "get tag");
assertEqual(String(class Shown { constructor() {} }), "class Shown { constructor() {} }");
assertEqual({ __proto__: { inherited: 1 }, read() { return super.inherited; } }.read(), 1);
