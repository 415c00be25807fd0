// Modifiers, members that are only described, and parameter properties.
abstract class Base<T> extends Array<T> implements Iterable<T>, ArrayLike<T> {
  [key: string]: any;
  static [key: number]: any;
  declare described: number;
  declare static readonly constant = 1;
  abstract missing(): void;
  abstract field: number;
  abstract get accessor(): number;
  protected abstract accessor auto: number;
  optional?: string;
  definite!: number;
  private static readonly count: number = 2;
  public override toString(): string { return "base"; }
  maybe?(): void;
  present?<U>(x: U): U { return x; }
  overloaded(x: string): string;
  overloaded(x: number): number
  overloaded(x: any) { return x; }
  [Symbol.toPrimitive](hint: "number"): number;
  [Symbol.toPrimitive](hint: string): any { return hint; }
  #secret(): number;
  #secret(x?: number) { return 7; }
  public async *stream<U>(): AsyncGenerator<U> {}
  get secret(): number { return this.#secret(); }
  static { assertEqual(this.count, 2); }
}
class Concrete extends Base<number> { missing() {} }
const concrete = new Concrete();
assertEqual(Object.keys(concrete), ["optional", "definite"]);
assertEqual(Object.getOwnPropertyNames(Base.prototype), ["constructor", "toString", "present", "overloaded", "stream", "secret"]);
assertEqual([concrete.secret, `${concrete}`, "constant" in Base], [7, "string", false]);

class Words {
  public = 1;
  private?: number = 2;
  readonly: number = 3;
  static: number = 4;
  static static = 5;
  declare
  abstract
  override<T>() { return 6; }
  get?(): number { return 7; }
  readonly accessor = 8;
}
assertEqual({ ...new Words() }, { public: 1, private: 2, readonly: 3, static: 4, declare: undefined, abstract: undefined, accessor: 8 });
assertEqual([Words.static, new Words().override(), new Words().get()], [5, 6, 7]);
assertEqual(new (class<T> implements Object { x?: T = 1 as T })<number>().x, 1);
assertEqual(new (class implements Object { x = 2 })().x, 2);

class Point {
  label = "point";
  constructor(x: number);
  constructor(x: number, y: number);
  constructor(public x: number, private readonly y = x + 1, plain?: number, protected z?: number) {
    x = 100;
    assertEqual(this.label, "point");
  }
}
assertEqual(Object.entries(new Point(1)), [["x", 1], ["y", 2], ["z", undefined], ["label", "point"]]);
assertEqual(Point.length, 1);

class Guarded { set x(value: number) { throw new Error("a parameter property is defined, not assigned"); } }
class Derived extends Guarded {
  own = 5;
  constructor(readonly x: number, public override later = () => x) {
    const before = x * 2;
    super();
    assertEqual([this.x, this.own, before], [x, 5, x * 2]);
  }
}
for (let count = 0; count < 2000; count++) assertEqual(new Derived(count).later(), count);

// Unlike with `tsc`'s newest target, which refuses this, a field can be computed from a parameter property.
class Doubler { double = this.n * 2; constructor(private n: number) {} }
class Tripler extends Doubler { triple = this.m * 3; constructor(private m: number) { super(m + 1); } }
assertEqual({ ...new Tripler(1) }, { n: 2, double: 4, m: 1, triple: 3 });
